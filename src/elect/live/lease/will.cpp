#include "elect/live/lease/will.hpp"

#include <nlohmann/json.hpp>

#include "elect/live/transport/introduction.hpp"
#include "elect/live/transport/transport.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

class Courier final : Transport::Listener {
 public:
  explicit Courier(const nlohmann::json& will)
      : note_(will.at("note").get<std::vector<std::uint8_t>>()),
        transport_(std::nullopt, {Key{will.at("keys").at(0)}}, Duration(will.at("patience")), *this) {
    for (const auto& key : will.at("keys")) {
      transport_.set_keys({Key{key}});
      for (const auto& address : will.at("addresses")) {
        transport_.dial(Address::parse(address.get<std::string>()));
        ++calls_;
      }
    }
    transport_.set_alarm(Duration(will.at("patience")));
  }

  void run() {
    if (calls_ != 0) transport_.run();
  }

 private:
  void on_open(ConnectionId connection, const std::string& /*remote_host*/) override {
    link::FrameWriter<Introduction::capacity> writer;
    transport_.send(connection, SideNote::seal(note_, writer));
  }

  void on_bytes(ConnectionId /*connection*/, std::span<const std::uint8_t> /*bytes*/) override {}

  void on_closed(ConnectionId /*connection*/, const std::string& /*remote_host*/,
                 const std::string& /*why*/) override {
    if (--calls_ == 0) transport_.stop();
  }

  void on_alarm() override { transport_.stop(); }

  std::vector<std::uint8_t> note_;
  std::size_t calls_ = 0;
  Transport transport_;
};

}  // namespace

std::string write_will(const NodeOptions& options, const std::vector<std::uint8_t>& note) {
  nlohmann::json will{
      {"note", note}, {"patience", options.lease_period().count()}, {"addresses", nlohmann::json::array()}};
  for (const Key& key : options.keys()) will["keys"].push_back(key.bytes);
  for (const Neighbour& neighbour : options.neighbours) {
    if (neighbour.name != options.name) will["addresses"].push_back(neighbour.address.text());
  }
  return will.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void carry_out_will(const std::string& will) try {
  const auto json = nlohmann::json::parse(will);
  if (json.at("note").size() >= Introduction::capacity) throw InputError("the note is too long");
  Courier(json).run();
} catch (const nlohmann::json::exception&) {
  throw InputError(
      "only the keeper of a node's job runs this command; `drain` makes a node give up its lease");
}

}  // namespace elect::live
