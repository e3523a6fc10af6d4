#include "support/ranks.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstring>
#include <exception>
#include <thread>

#include "device/registry.hpp"

namespace lockstep::testing {
namespace {

struct Meeting {
  explicit Meeting(u32 ranks) : barrier(ranks), posted(ranks) {}

  std::barrier<> barrier;
  std::vector<std::vector<std::vector<std::byte>>> posted;  ///< By sender, then by receiver.
  std::atomic<bool> abandoned = false;
};

class ThreadTransport final : public Transport {
 public:
  ThreadTransport(Meeting& meeting, u32 rank) : meeting_(meeting), rank_(rank) {}

  u32 rank() const override { return rank_; }
  u32 ranks() const override { return static_cast<u32>(meeting_.posted.size()); }

  std::vector<std::byte> exchange(std::span<const Message> messages) override {
    meeting_.posted[rank_].clear();
    for (const Message message : messages)
      meeting_.posted[rank_].emplace_back(message.begin(), message.end());
    meeting_.barrier.arrive_and_wait();
    if (meeting_.abandoned) throw std::runtime_error("another rank has ended");

    std::vector<std::byte> joined;
    for (const auto& sent : meeting_.posted)
      joined.insert(joined.end(), sent.at(rank_).begin(), sent.at(rank_).end());
    meeting_.barrier.arrive_and_wait();
    return joined;
  }

  void reduce(std::span<i64> words, Reduction reduction) override {
    const std::vector<std::byte> bytes =
        exchange(std::vector<Message>(ranks(), std::as_bytes(words)));
    if (bytes.size() != ranks() * words.size_bytes())
      throw std::logic_error("the ranks are at different calls");
    for (std::size_t i = 0; i < ranks() * words.size(); ++i) {
      i64 word = 0;
      std::memcpy(&word, &bytes[i * sizeof(word)], sizeof(word));
      i64& result = words[i % words.size()];
      if (i < words.size()) {
        result = word;
      } else {
        result = reduction == Reduction::sum ? result + word : std::min(result, word);
      }
    }
  }

 private:
  Meeting& meeting_;
  u32 rank_;
};

}  // namespace

void run_ranks(Device& first, u32 ranks, const std::function<void(Device&, Transport&)>& body) {
  Meeting meeting(ranks);
  std::atomic<bool> failed = false;
  std::exception_ptr first_error;
  const auto run = [&](Device& device, u32 rank) {
    try {
      ThreadTransport transport(meeting, rank);
      body(device, transport);
    } catch (...) {
      if (!failed.exchange(true)) first_error = std::current_exception();
    }
    // A rank that still calls on this one is then let go, and fails.
    meeting.abandoned = true;
    meeting.barrier.arrive_and_drop();
  };

  std::vector<std::unique_ptr<Device>> devices;
  std::vector<std::jthread> threads;
  for (u32 rank = 1; rank < ranks; ++rank) devices.push_back(open_device({Backend::cpu, 0, 1}));
  for (u32 rank = 1; rank < ranks; ++rank)
    threads.emplace_back(run, std::ref(*devices[rank - 1]), rank);
  run(first, 0);
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace lockstep::testing
