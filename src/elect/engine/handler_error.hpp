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
  /// `cause` follows the node's name: "starts", or "gets ping" for a message on the port `in`.
  explicit HandlerError(std::string cause, Port in = no_port) : cause_(std::move(cause)), in_(in) {}
  virtual ~HandlerError() = default;

  virtual void add_note(const std::string& note) const = 0;

  void note_step(const Scenario& scenario, std::uint64_t trial, NodeIndex node, double time) const;

 private:
  std::string cause_;
  Port in_;
};

}  // namespace elect
