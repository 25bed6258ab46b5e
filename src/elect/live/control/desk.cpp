#include "elect/live/control/desk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "elect/live/daemon/event.hpp"
#include "elect/support/error.hpp"
#include "elect/support/printable.hpp"

namespace elect::live {
namespace {

using Document = nlohmann::ordered_json;

HttpReply json_reply(unsigned status, const Document& body) {
  return {status, printable_json(body.dump(-1, ' ', false, Document::error_handler_t::replace)) + '\n'};
}

Document unless_empty(const auto& value) {
  return value == std::remove_cvref_t<decltype(value)>{} ? Document() : Document(value);
}

Document status_document(const DaemonState& state) {
  const auto& [told, links, voting, objection] = state.overview;
  const Status status = told.state == State::leader && !state.leads
                            ? Status{.epoch = told.epoch, .members = told.members}
                            : told;
  Document json{{"node", state.name},
                {"role", name_of(status.state)},
                {"leader", unless_empty(status.leader)},
                {"members", unless_empty(status.members)},
                {"epoch", status.epoch},
                {"token", unless_empty(status.token)},
                {"reason", unless_empty(status.reason)},
                {"working", state.working},
                {"drained", state.drained},
                {"healthy", state.healthy},
                {"not_standing", unless_empty(objection)},
                {"voters", voting ? Document(voting->voters) : Document()},
                {"voters_settled", voting ? Document(voting->settled) : Document()},
                {"not_voting", unless_empty(voting.value_or(Voting()).trouble)},
                {"links", Document::array()}};
  for (const auto& [name, address, up] : links)
    json["links"].push_back({{"name", name}, {"address", unless_empty(address)}, {"up", up}});
  return json;
}

std::string status_text(const Document& json) {
  const auto words = [](const Document& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  std::string text;
  const auto add = [&](std::string_view title, std::string_view value) {
    text += fmt::format("{:<14}{}\n", title, value);
  };
  for (const auto& [key, title] : {std::pair("node", "node"),
                                   {"role", "role"},
                                   {"leader", "leader"},
                                   {"members", "members"},
                                   {"token", "token"},
                                   {"reason", "reason"},
                                   {"not_standing", "not standing"},
                                   {"not_voting", "not voting"}}) {
    if (!json.at(key).is_null()) add(title, words(json[key]));
  }
  if (!json.at("voters").is_null()) {
    add("voters", fmt::format("{}{}", fmt::join(json["voters"].get<std::vector<std::string>>(), ", "),
                              json.at("voters_settled") == true ? "" : " (not yet settled)"));
  }
  for (const Document& link : json.at("links")) {
    add(link.at("up") == true ? "link up" : "link down",
        words(link.at("name")) + (link.at("address").is_null() ? "" : " at " + words(link["address"])));
  }
  return text;
}

/// In Prometheus's text format.
std::string metrics(const DaemonState& state) {
  const auto& [status, links, voting, objection] = state.overview;
  std::string text;
  const auto describe = [&](std::string_view name, std::string_view help) {
    text += fmt::format("# HELP elect_{0} {1}\n# TYPE elect_{0} {2}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge");
  };
  const auto add = [&](std::string_view name, std::string_view help, std::uint64_t value) {
    describe(name, help);
    text += fmt::format("elect_{} {}\n", name, value);
  };
  add("is_leader", "Whether this node leads.", state.leads);
  add("has_leader", "Whether this node knows a leader.", state.leads || status.state == State::follower);
  add("members", "The nodes of its connected part.", status.members);
  add("token", "The fencing token of the present term.", status.token);
  add("stands", "Whether this node may become the leader.", objection.empty());
  add("healthy", "Whether its health check passes.", state.healthy);
  if (voting) add("votes", "Whether nothing keeps this node from voting.", voting->trouble.empty());
  add("terms_total", "How often this node has begun to lead.", state.terms);
  add("job_failures_total", "How often its job or gain hook has ended unasked.", state.job_failures);
  describe("link_up", "Whether the link to a neighbour is up.");
  // A name has no control characters, so JSON's quoting is a label's too.
  for (const LinkStatus& link : links)
    text +=
        fmt::format("elect_link_up{{neighbour={}}} {:d}\n",
                    Document(link.name).dump(-1, ' ', false, Document::error_handler_t::replace), link.up);
  return text;
}

}  // namespace

HttpReply answer_operator(Operated& daemon, const HttpRequest& request) try {
  const std::string& path = request.path;
  if (request.changes && !request.from_owner)
    return json_reply(405, {{"error", "this port is read-only; use the node's --socket"}});
  if (request.changes && (path == "/drain" || path == "/resume")) {
    daemon.set_drained(path == "/drain");
  } else if (request.changes && path == "/rotate") {
    daemon.rotate();
  } else if (request.changes && path == "/reload") {
    daemon.reload();
  } else if (!request.from_owner || path != "/status") {
    const DaemonState state = daemon.state();
    const Document status = status_document(state);
    if (path == "/metrics") return {200, metrics(state), "text/plain; version=0.0.4; charset=utf-8"};
    if (path == "/health")
      return json_reply(state.healthy ? 200 : 503, {{"node", state.name}, {"healthy", state.healthy}});
    if (path != "/leader") return json_reply(404, {{"error", "there are /leader, /health and /metrics"}});
    return json_reply(state.leads ? 200 : 503,
                      {{"node", state.name}, {"leader", status["leader"]}, {"token", status["token"]}});
  }
  return json_reply(200, status_document(daemon.state()));
} catch (const std::exception& error) {
  return json_reply(503, {{"error", error.what()}});
}

std::string operate(const std::string& socket_path, const std::string& command, bool as_json) try {
  for (HttpReply reply = ask_over_socket(socket_path, '/' + command, command != "status");;
       reply = ask_over_socket(socket_path, "/status", false)) {
    const Document json = Document::parse(reply.body);
    if (reply.status != 200) throw InputError("{}", json.at("error").get<std::string>());
    if (command != "drain" || json.at("drained") == false ||
        (json.at("working") == false && json.at("role") != "leader"))
      return as_json ? reply.body : status_text(json);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
} catch (const Document::exception&) {
  throw InputError("what answers at {} is no node", socket_path);
}

}  // namespace elect::live
