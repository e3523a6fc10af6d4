/* Turns a kernel into a CpuKernel: unpacks its arguments, and loops over the work items. */

template <class Value>
HWY_INLINE Value unpacked(const void* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof(Value));  // NOLINT(bugprone-sizeof-expression): pointers too
  return value;
}

template <auto function, class Work, class... Parameters, std::size_t... index>
HWY_INLINE void call_kernel(WorkRange range, const void* const* arguments,
                            std::index_sequence<index...>) {
  const std::tuple<Parameters...> values{unpacked<Parameters>(arguments[index])...};
  if constexpr (std::is_same_v<Work, WorkRange>) {
    function(range, std::get<index>(values)...);
  } else {
    for (u32 item = range.begin; item < range.end; ++item) {
      function(WorkItem{item, range.replica}, std::get<index>(values)...);
    }
  }
}

template <auto function, class Signature = decltype(function)>
struct Entry;

template <auto function, class Work, class... Parameters>
struct Entry<function, void (*)(Work, Parameters...)> {
  static void run(WorkRange range, const void* const* arguments) {
    call_kernel<function, Work, Parameters...>(range, arguments,
                                               std::index_sequence_for<Parameters...>());
  }
};
