# Writes OUTPUT, a C++ file that holds the text of FILES, which are relative to ROOT.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} text)
  string(APPEND entries "      {\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"sources.hpp\"

const std::map<std::string_view, std::string_view>& lockstep::kernel::embedded_sources() {
  static const std::map<std::string_view, std::string_view> sources = {
${entries}  };
  return sources;
}
")
