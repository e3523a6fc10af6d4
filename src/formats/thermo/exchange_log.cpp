#include "formats/thermo/exchange_log.hpp"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "core/hash.hpp"
#include "formats/text.hpp"

namespace lockstep {

ExchangeLog::ExchangeLog(std::filesystem::path path, u64 step) : path_(std::move(path)) {
  pending_ = exchange_header;
  for (const SwapAttempt& attempt : read_exchange_log(path_)) {
    if (attempt.step <= step) add(attempt);
  }
  write_file(path_, std::exchange(pending_, {}));
}

void ExchangeLog::add(const SwapAttempt& attempt) {
  pending_ += fmt::format("{},{:.6g},{:d}\n", attempt.step, attempt.probability, attempt.accepted);
}

void ExchangeLog::sync() {
  const File file(path_);
  file.write(file.size(), std::as_bytes(std::span(pending_)));
  pending_.clear();
  file.sync();
}

std::vector<SwapAttempt> read_exchange_log(const std::filesystem::path& path) {
  std::vector<SwapAttempt> attempts;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    std::vector<double> numbers;
    for (const std::string_view field : split(trimmed(line), ",")) {
      if (const std::optional<double> number = parse_number(field)) numbers.push_back(*number);
    }
    if (numbers.size() == 3 && numbers[0] >= 0 && numbers[0] <= most_steps)
      attempts.push_back({static_cast<u64>(numbers[0]), numbers[1], numbers[2] != 0});
  }
  return attempts;
}

u64 exchange_log_hash(const std::filesystem::path& path, u64 step) {
  u64 hash = 0;
  for (const SwapAttempt& attempt : read_exchange_log(path)) {
    if (attempt.step <= step)
      hash = hash_words(std::array{hash, attempt.step, std::bit_cast<u64>(attempt.probability),
                                   u64{attempt.accepted}});
  }
  return hash;
}

}  // namespace lockstep
