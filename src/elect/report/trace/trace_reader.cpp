#include "elect/report/trace/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "elect/report/json_values.hpp"
#include "elect/report/trace/event_lines.hpp"
#include "elect/report/trace/trace_writer.hpp"
#include "elect/support/error.hpp"

namespace elect {

class TraceReader::Parser {
 public:
  Parser(std::string name, const TraceLimits& limits) : name_(std::move(name)), limits_(limits) {}

  void add_line(std::string_view line) {
    ++line_number_;
    if (trim(line).empty()) return;
    require_within(bytes_ += line.size(), limits_.bytes, "byte");
    const Json json = Json::parse(line, nullptr, false);
    if (nodes_ == 0 && (!json.is_object() || json.value("format", Json()) != trace_format)) {
      fail("this is not a trace; make one with run --trace or check --trace");
    }
    if (json.is_discarded()) fail("the line is not whole JSON, so the trace is cut short or damaged");
    if (ended_) fail("the trace goes on after its end line");
    try {
      if (nodes_ == 0) return read_header(json);
      if (data_.names.size() < nodes_) return read_node(json);
      json.contains("end") ? read_end(json) : read_event(json);
    } catch (const Json::exception& error) {
      const std::string_view what = error.what();
      fail(fmt::format("the trace is damaged:{}", what.substr(what.find(']') + 1)));
    }
  }

  Trace finish() {
    if (nodes_ == 0) throw InputError("{} is empty; make a trace with run --trace or check --trace", name_);
    if (!ended_)
      throw InputError("{}: the trace is cut short: it stops after {} without its end line", name_,
                       counted(line_number_, "line"));
    return std::move(trace_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("{}, line {}: {}", name_, line_number_, cause);
  }

  void require_within(std::uint64_t count, std::uint64_t limit, std::string_view noun) const {
    if (count <= limit) return;
    throw InputError("{} has more than {}, too many to replay; use a smaller network, or --trace alone",
                     name_, counted(limit, noun));
  }

  void require(bool holds, std::string_view what) const {
    if (!holds) fail(fmt::format("the trace is damaged: {}", what));
  }

  std::uint32_t below(const Json& number, std::uint64_t end, std::string_view what) const {
    if (!number.is_number_unsigned() || number.get<std::uint64_t>() >= end)
      require(false, fmt::format("there is no such {}", what));
    return number.get<std::uint32_t>();
  }

  template <class Enum>
  Enum named(const auto& names, const Json& name) const {
    const auto found = std::ranges::find(names, name.get<std::string>());
    require(found != names.end(), "an event or wiring has an unknown name");
    return static_cast<Enum>(found - names.begin());
  }

  void read_header(const Json& json) {
    if (json.at("version") != trace_version) {
      fail(fmt::format("the trace has format version {}, and this elect reads version {}; use a newer elect",
                       json["version"].get<int>(), trace_version));
    }
    nodes_ = below(json.at("nodes"), max_nodes + 1, "number of nodes");
    require(nodes_ != 0, "it has no nodes");
    require_within(nodes_, limits_.nodes, "node");
    wiring_ = named<Wiring>(wiring_names, json.at("wiring"));
    kinds_ = json.at("message_kinds").size();
    trace_.source = json.at("source");
    trace_.trial = parse_count(json.at("trial").get<std::string>(), "the trace's trial");
    const Json& options = json.at("options");
    trace_.options = {.algorithm = json.at("algorithm"),
                      .traversal = options.at("traversal"),
                      .initiators = options.at("initiators"),
                      .delay = options.at("delay"),
                      .rate = options.at("rate"),
                      .reorder = options.at("reorder"),
                      .as_printed = options.at("as_printed"),
                      .seed = parse_count(json.at("seed").get<std::string>(), "the trace's seed")};
    for (const Json& draw : json.at("fixed_draws"))
      trace_.fixed_draws.push_back({draw.at(0), {draw.at(1), draw.at(2), draw.at(3)}, draw.at(4)});
  }

  void read_node(const Json& json) {
    data_.names.push_back(json.at("name"));
    data_.labels.push_back(json.value("label", ""));
    for (const Json& link : json.at("ports"))
      links_.push_back({below(link.at(0), nodes_, "neighbour"), link.at(1)});
    require_within(links_.size() / 2, limits_.edges, "edge");
    first_link_.push_back(links_.size());
    if (json.contains("grid")) data_.grid.push_back({json["grid"].at(0), json["grid"].at(1)});
    if (json.contains("identity")) identities_.push_back(json["identity"]);
    data_.attributes["weight"].push_back(json.value("weight", 1.0));
    data_.attributes["x"].push_back(json.contains("position") ? json["position"].at(0).get<double>() : NAN);
    data_.attributes["y"].push_back(json.contains("position") ? json["position"].at(1).get<double>() : NAN);
    if (data_.names.size() == nodes_) build_network();
  }

  void build_network() {
    require(data_.grid.empty() || data_.grid.size() == nodes_, "only some nodes have grid points");
    trace_.options.weights = "weight";
    if (!identities_.empty()) trace_.options.ids = fmt::to_string(fmt::join(identities_, ","));
    trace_.network =
        std::make_shared<const Network>(std::move(first_link_), std::move(links_), wiring_, data_);
    const Network& network = *trace_.network;
    for (NodeIndex node = 0; node < nodes_; ++node) {
      for (Port port = 0; port < network.degree(node); ++port) {
        const auto [neighbour, back] = network.links(node)[port];
        require(neighbour != node && back < network.degree(neighbour) &&
                    network.links(neighbour)[back].neighbour == node &&
                    network.links(neighbour)[back].back == port,
                "the two ends of a link disagree");
        if (!network.on_grid()) continue;
        const GridPoint here = data_.grid[node], there = data_.grid[neighbour];
        require(std::abs(std::int64_t{here.x} - there.x) + std::abs(std::int64_t{here.y} - there.y) == 1,
                "a link joins distant grid points");
      }
    }
  }

  void read_event(const Json& json) {
    ScheduledStep step{named<Stimulus>(stimulus_names, json.at("event")),
                       below(json.at("node"), nodes_, "node")};
    require(json.at("time").is_number() && json.at("rule").is_string(), "an event lacks its time or rule");
    if (step.stimulus == Stimulus::message) {
      step.message = below(json.at("message"), receivers_.size(), "message");
      require(std::exchange(receivers_[step.message], no_node) == step.node,
              "a message arrives twice, or at the wrong node");
    }
    if (const auto sends = json.find("sends"); sends != json.end()) {
      for (const Json& send : *sends) {
        require(send.at("message") == receivers_.size(), "a line with an earlier message is missing");
        below(send.at("kind"), kinds_, "kind of message");
        const auto links = trace_.network->links(step.node);
        receivers_.push_back(links[below(send.at("port"), links.size(), "port")].neighbour);
      }
    }
    trace_.schedule.push_back(step);
    require_within(trace_.schedule.size(), limits_.events, "event");
  }

  void read_end(const Json& json) {
    require(json.at("events") == trace_.schedule.size(), "events are missing");
    if (!json.at("cycle_start").is_null())
      trace_.cycle_start = below(json["cycle_start"], trace_.schedule.size(), "event");
    if (!json.at("failure").is_null()) trace_.failure = json["failure"].get<std::string>();
    if (!json.at("leader").is_null()) below(json["leader"], nodes_, "leader");
    ended_ = true;
  }

  std::string name_;
  TraceLimits limits_;
  std::uint64_t bytes_ = 0;
  std::uint64_t line_number_ = 0;
  NodeIndex nodes_ = 0;
  std::size_t kinds_ = 0;
  Wiring wiring_ = Wiring::arbitrary;
  NodeData data_;
  std::vector<std::uint32_t> first_link_{0};
  std::vector<Link> links_;
  std::vector<Identity> identities_;
  std::vector<NodeIndex> receivers_;  ///< By message, until it arrives.
  bool ended_ = false;
  Trace trace_;
};

TraceReader::TraceReader(std::string name, const TraceLimits& limits)
    : parser_(std::make_unique<Parser>(std::move(name), limits)) {}
TraceReader::~TraceReader() = default;
void TraceReader::add_line(std::string_view line) { parser_->add_line(line); }
Trace TraceReader::finish() { return parser_->finish(); }

void for_each_trace_line(const std::string& path, const std::function<void(std::string_view)>& sink) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);)
    sink(std::string_view(line).substr(line.starts_with("\xef\xbb\xbf") ? 3 : 0));
  if (!file.eof()) throw InputError("cannot read {}: {}", path, std::strerror(errno));
}

Trace read_trace(const std::string& path) {
  TraceReader reader(path);
  for_each_trace_line(path, [&](std::string_view line) { reader.add_line(line); });
  return reader.finish();
}

Rerun rerun(const Catalog& catalog, const Trace& trace) {
  Election election = prepare_for_check(catalog, trace.network, trace.options);
  Instance instance = election.instance(trace.trial);
  instance.fixed_draws = trace.fixed_draws;
  Story story = tell_schedule(instance, trace.schedule, trace.cycle_start, election.plan.message_bound);
  return {std::move(election), std::move(instance), std::move(story)};
}

}  // namespace elect
