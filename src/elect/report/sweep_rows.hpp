// A sweep's rows, one line each. CSV and JSON have the same columns.
#pragma once

#include <string>

#include "elect/experiment/sweep.hpp"

namespace elect {

std::string sweep_csv_header();

/// A statistic that does not apply is empty.
std::string sweep_csv(const SweepRow& row);

std::string sweep_json(const SweepRow& row);

}  // namespace elect
