#pragma once

#include <string>
#include <vector>

namespace lockstep {

/// A library that is opened at run time, so that one binary runs with it and without it. It stays
/// loaded until the program ends, since drivers do not take well to being unloaded.
class SharedLibrary {
 public:
  /// Opens the first of these that it can. Otherwise throws ResourceError with `if_missing`.
  SharedLibrary(const std::vector<std::string>& candidates, const std::string& if_missing);

  /// Converts to a pointer to any function.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };

  /// Throws ResourceError if the library lacks it.
  Symbol operator[](const char* symbol) const;

 private:
  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace lockstep
