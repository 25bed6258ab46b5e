#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "elect/engine/instance.hpp"

namespace elect {

/// A second base for the exception of a handler in another language. Each runtime that the exception
/// passes through adds what it knows.
class HandlerError {
 public:
  /// `in` and `message` count only for a message.
  HandlerError(Cause::Kind cause, Port in, std::string message)
      : cause_(cause), in_(in), message_(std::move(message)) {}
  virtual ~HandlerError() = default;

  virtual void add_note(const std::string& note) const = 0;

  void note_step(const Scenario& scenario, std::uint64_t trial, NodeIndex node, double time) const;

 private:
  Cause::Kind cause_;
  Port in_;
  std::string message_;
};

}  // namespace elect
