#include "elect/report/trace/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "elect/catalog/reads.hpp"
#include "elect/report/json_values.hpp"
#include "elect/report/trace/cycle.hpp"
#include "elect/report/trace/event_lines.hpp"
#include "elect/report/trace/event_outline.hpp"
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
    if (trace_.network && !ended_) {
      if (const auto event = outline_event(line)) return read_event(*event);
    }
    const Json json = Json::parse(line, nullptr, false);
    if (nodes_ == 0 && (!json.is_object() || json.value("format", Json()) != trace_format)) {
      fail("this is not a trace; make one with run --trace or check --trace");
    }
    if (json.is_discarded()) fail("the line is not whole JSON, so the trace is cut short or damaged");
    if (ended_) fail("the trace goes on after its end line");
    try {
      if (nodes_ == 0) return read_header(json);
      if (data_.names.size() < nodes_) return read_node(json);
      require(json.contains("end"), "the line is neither an event nor the end");
      read_end(json);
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

  std::uint32_t below(std::uint64_t number, std::uint64_t end, std::string_view what) const {
    if (number >= end) require(false, fmt::format("there is no such {}", what));
    return number;
  }

  std::uint32_t below(const Json& number, std::uint64_t end, std::string_view what) const {
    return below(number.is_number_unsigned() ? number.get<std::uint64_t>() : UINT64_MAX, end, what);
  }

  template <class Enum>
  Enum named(const auto& names, const std::string& name, std::string_view what) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) require(false, fmt::format("there is no such {}", what));
    return static_cast<Enum>(found - names.begin());
  }

  void read_header(const Json& json) {
    under_faults_ = json.at("version") == faults_trace_version;
    if (!under_faults_ && json["version"] != plain_trace_version) {
      fail(fmt::format("the trace has format version {}, and this elect reads up to {}; use a newer elect",
                       json["version"].get<int>(), faults_trace_version));
    }
    nodes_ = below(json.at("nodes"), max_nodes + 1, "number of nodes");
    require(nodes_ != 0, "it has no nodes");
    require_within(nodes_, limits_.nodes, "node");
    wiring_ = named<Wiring>(wiring_names, json.at("wiring"), "wiring");
    kinds_ = json.at("message_kinds").size();
    trace_.source = json.at("source");
    trace_.trial = parse_count(json.at("trial").get<std::string>(), "the trace's trial");
    const Json& options = json.at("options");
    trace_.options = {.algorithm = json.at("algorithm"),
                      .traversal = options.at("traversal").get<std::string>(),
                      .initiators = options.at("initiators").get<std::string>(),
                      .delay = options.at("delay").get<std::string>(),
                      .rate = options.at("rate").get<std::string>(),
                      .reorder = options.at("reorder"),
                      .as_printed = options.at("as_printed"),
                      .seed = parse_count(json.at("seed").get<std::string>(), "the trace's seed")};
    for (const Json& draw : json.at("fixed_draws"))
      trace_.fixed_draws.push_back({draw.at(0), {draw.at(1), draw.at(2), draw.at(3)}, draw.at(4)});
    require(json.contains("faults") == under_faults_, "it must list faults in version 2, and only there");
    if (!under_faults_) return;
    for (const Json& fault : list(json, "faults")) {
      time_of(fault);
      named<Fault::Kind>(Fault::names, fault.at("kind"), "kind of fault");
      require_nodes(fault, "nodes");
    }
  }

  const Json::array_t& list(const Json& json, const char* key) const {
    if (!json.at(key).is_array()) require(false, fmt::format("{} is not a list", key));
    return json[key].get_ref<const Json::array_t&>();
  }

  void require_nodes(const Json& json, const char* key) const {
    for (const Json& node : list(json, key)) below(node, nodes_, "node");
  }

  double time_of(const Json& json) const {
    const double time = json.at("time");
    require(is_valid_timer(time), "a fault's time is out of range");
    return time;
  }

  FaultNotice read_notice(const Json& json, Port degree) const {
    using Kind = FaultNotice::Kind;
    FaultNotice notice{time_of(json), named<Kind>(FaultNotice::names, json.at("kind"), "kind of notice"),
                       no_port, below(json.at("session"), UINT32_MAX, "session")};
    const bool of_a_link =
        notice.kind == Kind::down || notice.kind == Kind::up || notice.kind == Kind::repeat;
    require(json.contains("port") == of_a_link,
            "a notice must name a port if it is of a link, and only then");
    if (of_a_link) notice.port = below(json["port"], degree, "port");
    require(notice.kind != Kind::down || notice.session == no_session, "a link goes down into a session");
    return notice;
  }

  void read_script(const Json& json, Port degree) {
    NodeScript script{.starts_on = json.at("starts_on")};
    for (const Json& port : list(json, "starts_down"))
      script.starts_down.push_back(below(port, degree, "port"));
    require(std::ranges::is_sorted(script.starts_down), "the ports that start down are out of order");
    bool on = script.starts_on;
    std::vector<LinkSession> sessions(degree, first_session);
    for (const Json& entry : list(json, "notices")) {
      const FaultNotice& notice = script.notices.emplace_back(read_notice(entry, degree));
      require(on != (notice.kind == FaultNotice::Kind::boot),
              on ? "a running node boots" : "a node that is off gets a notice");
      on = notice.kind != FaultNotice::Kind::crash;
      if (notice.kind != FaultNotice::Kind::up) continue;
      require(std::exchange(sessions[notice.port], notice.session) <= notice.session,
              "a link comes up in a session that is over");
    }
    trace_.scripts.push_back(std::move(script));
    noticed_.emplace_back();
  }

  void read_node(const Json& json) {
    data_.names.push_back(json.at("name"));
    data_.labels.push_back(json.value("label", ""));
    for (const Json& link : json.at("ports"))
      links_.push_back({below(link.at(0), nodes_, "neighbour"), link.at(1)});
    require_within(links_.size() / 2, limits_.edges, "edge");
    if (under_faults_) read_script(json, links_.size() - first_link_.back());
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
    if (under_faults_) trace_.options.faults = FaultsOption::random(0);  // The scripts stand in for them.
    trace_.options.weights = data_.attributes["weight"];
    if (!identities_.empty()) trace_.options.ids = identities_;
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
        require(port < 4, "a grid point has more than four links");
        const GridPoint here = data_.grid[node], there = data_.grid[neighbour];
        require(std::abs(std::int64_t{here.x} - there.x) + std::abs(std::int64_t{here.y} - there.y) == 1,
                "a link joins distant grid points");
      }
    }
  }

  void read_event(const EventOutline& event) {
    ScheduledStep step{named<Stimulus>(stimulus_names, event.event, "kind of event"),
                       below(event.node, nodes_, "node")};
    require(event.has_time_and_rule, "an event lacks its time or rule");
    if (step.stimulus == Stimulus::message) {
      step.message = below(event.message, receivers_.size(), "message");
      require(std::exchange(receivers_[step.message], no_node) == step.node,
              "a message arrives twice, or at the wrong node");
    }
    for (const EventOutline::Send& send : event.sends) {
      require(send.message == receivers_.size(), "a line with an earlier message is missing");
      below(send.kind, kinds_, "kind of message");
      const auto links = trace_.network->links(step.node);
      receivers_.push_back(links[below(send.port, links.size(), "port")].neighbour);
    }
    if (under_faults_) read_reports(event, step);
    trace_.schedule.push_back(step);
    require_within(trace_.schedule.size(), limits_.events, "event");
  }

  void read_reports(const EventOutline& event, const ScheduledStep& step) {
    std::optional<std::size_t>& noticed = noticed_[step.node];
    const bool starts =
        step.stimulus == Stimulus::start || (step.stimulus == Stimulus::message && event.woken);
    require(noticed.has_value() != starts, "a node's start is missing or repeated");
    if (!noticed) noticed = 0;
    if (step.stimulus == Stimulus::timer) {
      const auto& notices = trace_.scripts[step.node].notices;
      require(*noticed < notices.size(), "a node has more timer events than notices");
      require(named<FaultNotice::Kind>(FaultNotice::names, event.notice.value_or(""), "kind of notice") ==
                  notices[(*noticed)++].kind,
              "an event is not its node's next notice");
    }
    require(step.stimulus == Stimulus::timer || !event.notice, "a notice is not a timer event");
    require(step.stimulus == Stimulus::message || !event.lost, "what is lost is not a message");
    if (event.standing) {
      named<Role>(role_names, event.standing->role, "role");
      require(event.standing->has_epoch, "there is no such epoch");
    }
  }

  void read_recoveries(const Json& json) const {
    require_nodes(json, "leaders");
    if (json.at("recoveries").is_null()) return;
    double previous = 0;
    for (const Json& recovery : list(json, "recoveries")) {
      const double time = time_of(recovery);
      require(std::exchange(previous, time) <= time, "the recoveries are out of order");
      const Json& duration = recovery.at("recovery_time");
      require((duration.is_null() || duration.is_number()) && recovery.at("messages").is_number_unsigned(),
              "a recovery lacks its time or messages");
      require_nodes(recovery, "leaders");
    }
  }

  void read_end(const Json& json) {
    require(json.at("events") == trace_.schedule.size(), "events are missing");
    if (!json.at("cycle_start").is_null())
      trace_.cycle_start = below(json["cycle_start"], trace_.schedule.size(), "event");
    if (!json.at("failure").is_null()) trace_.failure = json["failure"].get<std::string>();
    if (!json.at("leader").is_null()) below(json["leader"], nodes_, "leader");
    if (under_faults_) read_recoveries(json);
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
  std::vector<NodeIndex> receivers_;                 ///< By message, until it arrives.
  std::vector<std::optional<std::size_t>> noticed_;  ///< By node, once it has started.
  bool under_faults_ = false;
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
  // A stored trace may hold options that its algorithm ignores.
  const Algorithm& algorithm = find_algorithm(catalog, trace.options.algorithm);
  Election election = prepare_for_check(catalog, trace.network, without_ignored(algorithm, trace.options));
  Instance instance = election.instance(trace.trial);
  instance.fixed_draws = trace.fixed_draws;
  if (!trace.scripts.empty()) instance.set_faults({.scripts = trace.scripts});
  Story story = tell_schedule(instance, trace.schedule, trace.cycle_start, election.plan.message_bound);
  if (trace.cycle_start && !closes_cycle(instance, trace.schedule, *trace.cycle_start)) {
    throw InputError(
        "the trace says that steps {} to {} can repeat, but they do not end where they began; it is damaged, "
        "or was made for another version of the algorithm",
        *trace.cycle_start + 1, trace.schedule.size());
  }
  return {std::move(election), std::move(instance), std::move(story)};
}

}  // namespace elect
