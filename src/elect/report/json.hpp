// Results for programs: one line of JSON each. A statistic that does not apply is null.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "elect/catalog/catalog.hpp"
#include "elect/experiment/trials.hpp"
#include "elect/io/load.hpp"

namespace elect {

std::string algorithms_json(const Catalog& catalog);
std::string info_json(const Network& network, const Shape& shape, std::span<const Applicability> algorithms);
std::string run_json(const Election& election, std::uint64_t trial, const RunResult& result);
std::string trials_json(const Election& election, const TrialsResult& result);

/// The same without the wins, which take room for each node.
std::string trials_summary_json(const Election& election, const TrialsResult& result);

std::string refusal_json(std::string_view reason);

/// One of the objects above, led by the keys that say which graph of a file it is for.
std::string with_graph(const GraphLine& graph, std::string_view object);

}  // namespace elect
