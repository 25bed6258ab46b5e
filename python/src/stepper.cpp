#include "stepper.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <utility>

#include "call.hpp"
#include "elect/api/api.hpp"
#include "elect/report/trace/narration.hpp"
#include "protocol/protocol.hpp"
#include "protocol/specification.hpp"

namespace elect::python {
namespace {

nb::dict by_name(const ShownFields& fields) {
  const nb::object parse = nb::module_::import_("json").attr("loads");
  nb::dict values;
  for (const ShownField& field : fields) values[to_str(field.name)] = parse(to_str(field.json));
  return values;
}

class Stepper {
 public:
  Stepper(nb::handle network, const nb::dict& keywords) : call_(network, keywords), run_(begin(call_)) {
    objects_ = dynamic_cast<const GuestObjects*>(&run_.instance().protocol());
  }

  const Graph& graph() const { return call_.graph.value(); }

  /// Each as its kind, node, message number, timer and whether it drops the message.
  nb::list enabled() {
    constexpr std::array kinds{"start", "timer", "message", "notice"};
    const Busy busy(*this);
    nb::list steps;
    for (const ScheduledStep& step : run_.enabled()) {
      const nb::object timer = step.timer == unnamed_timer ? nb::none() : to_str(timers().at(step.timer));
      steps.append(nb::make_tuple(kinds.at(static_cast<std::size_t>(step.stimulus)), step.node, step.message,
                                  timer, step.drops));
    }
    return steps;
  }

  /// By number: the sender, the receiver, its port, the kind, the fields, and a copy of a Python message.
  nb::dict in_flight() {
    const Busy busy(*this);
    nb::dict letters;
    for (const auto& [number, letter] : run_.in_flight()) {
      const Memory& message = letter.arrival.message;
      Values values;
      const std::size_t kind = protocol().read_message(message, values);
      const nb::handle object = objects_ != nullptr ? objects_->message_object(message) : nb::handle();
      letters[nb::int_(number)] = nb::make_tuple(
          letter.from, letter.to, letter.arrival.in, to_str(protocol().description().kinds[kind].name),
          by_name(protocol().show_message(message)), object.is_valid() ? objects_->copy(object) : nb::none());
    }
    return letters;
  }

  /// Returns what happened, in words.
  nb::object take(unsigned stimulus, NodeIndex node, std::uint64_t message,
                  const std::optional<std::string>& timer, bool drops, std::vector<std::uint32_t> choices) {
    const Busy busy(*this);
    ScheduledStep step{
        static_cast<Stimulus>(stimulus), node, message, unnamed_timer, drops, std::move(choices)};
    if (timer)
      step.timer = std::ranges::find(timers(), *timer) - timers().begin();  // None that is set, if unknown.
    Story story;
    run_.take(step, [&](const Observation& seen) {
      story.add(run_.instance().network(), told(run_.instance(), seen));
    });
    return to_str(story.sends[0].empty() ? story.steps[0] : story.steps[0] + "; sends " + story.sends[0]);
  }

  void inject(const std::string& kind, std::vector<NodeIndex> nodes) {
    const Busy busy(*this);
    run_.inject({0, parse_fault_kind(kind), std::move(nodes)});
  }

  void back(std::size_t calls) {
    const Busy busy(*this);
    if (objects_ != nullptr && calls <= run_.history().size()) objects_->forget_run();  // It is made anew.
    run_.back(calls);
  }

  nb::list nodes() {
    const Busy busy(*this);
    return view_nodes(run_.nodes(), [&](NodeIndex node) {
      const Memory& state = run_.state(node).memory;
      if (objects_ != nullptr) return nb::borrow(objects_->state_object(state));
      return nb::object(by_name(protocol().show_state(state)));
    });
  }

  nb::object failure() {
    const Busy busy(*this);
    const auto failure = run_.failure();
    return failure ? to_str(*failure) : nb::none();
  }

  std::uint64_t messages() {
    const Busy busy(*this);
    return run_.outcome().messages;
  }

  bool is_over() const { return run_.is_over(); }
  double time() const { return run_.time(); }
  std::uint64_t seed() const { return run_.instance().scenario().seed; }

 private:
  /// While Python code runs within one call, it or another thread could make a second.
  class Busy {
   public:
    explicit Busy(Stepper& stepper) : busy_(stepper.busy_) {
      if (std::exchange(busy_, true))
        throw std::runtime_error("this Stepper is in the middle of another call");
    }
    Busy(const Busy&) = delete;
    ~Busy() { busy_ = false; }

   private:
    bool& busy_;
  };

  static SteppedRun begin(Call<api::StepRequest>& call) {
    call.load_network();
    std::vector<std::string> notes;
    SteppedRun run = api::step(call.catalog(), call.request,
                               {.on_note = [&](const std::string& note) { notes.push_back(note); }});
    warn(notes);
    return run;
  }

  const AnyProtocol& protocol() const { return run_.instance().protocol(); }
  const std::vector<std::string>& timers() const { return protocol().description().timers; }

  Call<api::StepRequest> call_;
  SteppedRun run_;
  const GuestObjects* objects_ = nullptr;
  bool busy_ = false;
};

}  // namespace

void bind_stepper(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Stepper>(module, "Stepper")
      .def(nb::init<nb::handle, const nb::dict&>())
      .def("graph", &Stepper::graph)
      .def("enabled", &Stepper::enabled)
      .def("in_flight", &Stepper::in_flight)
      .def("take", &Stepper::take, "stimulus"_a, "node"_a, "message"_a, "timer"_a.none(), "drops"_a,
           "choices"_a)
      .def("inject", &Stepper::inject)
      .def("back", &Stepper::back)
      .def("nodes", &Stepper::nodes)
      .def("failure", &Stepper::failure)
      .def("messages", &Stepper::messages)
      .def("is_over", &Stepper::is_over)
      .def("time", &Stepper::time)
      .def("seed", &Stepper::seed);
}

}  // namespace elect::python
