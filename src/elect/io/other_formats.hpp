#pragma once

#include <span>
#include <string_view>

#include "elect/io/tables/csv.hpp"

// Files of other kinds that would pass for an edge list.
namespace elect {

/// Goes by the comments above the first line of data, and by that line.
void refuse_other_opening(const Source& source, std::string_view first_line);

/// Refuses first rows that do not each start with the ends of one link.
void refuse_other_layout(const Source& source, std::span<const CsvRow> rows);

/// Names the --format to use where the text shows it.
std::string_view advice_on_lone_name(std::string_view text, std::string_view line);

}  // namespace elect
