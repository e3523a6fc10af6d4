#pragma once

#include "parallel/transport.hpp"

namespace lockstep {

/// Counts all that one rank sends. A sum or a minimum counts as one message of its words, though
/// MPI may pass those on several times.
class MeteredTransport final : public Transport {
 public:
  explicit MeteredTransport(Transport& transport) : transport_(transport) {}

  u64 messages() const { return messages_; }
  u64 bytes() const { return bytes_; }

  u32 rank() const override { return transport_.rank(); }
  u32 ranks() const override { return transport_.ranks(); }
  bool reaches_cuda() const override { return transport_.reaches_cuda(); }

  void post(std::span<const Message> sends, std::span<const Message> receives) override {
    for (const Message& message : sends) count(1, message.bytes);
    transport_.post(sends, receives);
  }
  void wait() override { transport_.wait(); }

  void trade(std::span<u64> words) override {
    count(ranks() - 1, sizeof(u64));
    transport_.trade(words);
  }
  void reduce(std::span<i64> words, Reduction reduction) override {
    count(1, words.size_bytes());
    transport_.reduce(words, reduction);
  }
  void add_up(std::span<u32> words) override {
    count(1, words.size_bytes());
    transport_.add_up(words);
  }

 private:
  void count(u64 messages, u64 bytes_each) {
    messages_ += messages;
    bytes_ += messages * bytes_each;
  }

  Transport& transport_;
  u64 messages_ = 0, bytes_ = 0;
};

}  // namespace lockstep
