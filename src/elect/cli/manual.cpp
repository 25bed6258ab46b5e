#include <fmt/format.h>
#include <fmt/ranges.h>

#include "elect/cli/command.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/io/formats.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

/// As one line of roff that cannot be taken for a request.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char character : text) {
    switch (character) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '\'':
        line += "\\(aq";
        break;
      case '`':
        line += "\\(ga";
        break;
      case '\n':
        line += ' ';
        break;
      default:
        line += character;
    }
  }
  return line;
}

std::string bold(std::string_view text) { return fmt::format("\\fB{}\\fR", roff(text)); }

std::string manual_entry(std::string_view tag, std::string_view text) {
  return fmt::format(".TP\n{}\n{}\n", tag, roff(text));
}

std::string option_tag(const Option& option) {
  std::string value = fmt::format("\\fI{}\\fR", roff(option.value_name));
  if (option.is_argument()) return value;
  const std::string names = bold(fmt::to_string(fmt::join(split(option.names, ','), ", ")));
  return option.value_name.empty() ? names : names + ' ' + value;
}

std::string command_section(const Command& command) {
  std::string usage = bold("elect " + command.name);
  std::string entries;
  for (const Option& option : command.options) {
    if (option.is_argument() || option.required) usage += ' ' + option_tag(option);
    entries += manual_entry(option_tag(option), option.help);
  }
  return fmt::format(".SS {}\n{} [\\fIoptions\\fR]\n.PP\n{}.\n{}", command.name, usage, roff(command.summary),
                     entries);
}

std::string manual_page(const std::vector<Command>& commands, const Catalog& catalog) {
  std::string page = R"(.TH ELECT 1 "" "elect )" ELECT_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
elect \- simulate, measure, check and run leader elections
.SH SYNOPSIS
\fBelect\fR \fIcommand\fR [\fIargument\fR] [\fIoptions\fR]
.br
\fBelect\fR [\fIcommand\fR] \fB\-\-help\fR
.br
\fBelect \-\-version\fR
.SH DESCRIPTION
Elects a leader on a network from a file or a generator.
Every simulated run is verified: exactly one leader, known to all, within the message bound.
Results go to standard output, and notes and errors to standard error.
An option's default is in parentheses.
.SH COMMANDS
)";
  for (const Command& command : commands) page += command_section(command);
  page += ".SH ALGORITHMS\n";
  for (const Algorithm& algorithm : catalog)
    page +=
        manual_entry(bold(algorithm.name), fmt::format("{}. Needs {}.", algorithm.summary, algorithm.needs));
  return page + ".SH FILE FORMATS\n" + roff(format_list()) + R"(.
.SH EXIT STATUS
.TP
0
Done.
.TP
1
An election failed.
.TP
2
Bad usage or input, or the algorithm's assumptions do not hold.
.TP
3
A limit or Ctrl\-C ended the work early.
.SH EXAMPLES
.EX
elect run ring:12 \-a kkm \-\-replay ring.html
elect trials tree:50 \-n 1e6
elect check ring:3 \-\-faults 1
.EE
.SH SEE ALSO
The full manual is in \fIshare/doc/elect\fR under the installation's prefix, such as \fI/usr\fR.
)";
}

}  // namespace

Command manual_command(const std::vector<Command>& commands) {
  return {"manual", "Print the manual page, for man -l -", {}, [&commands](const Program& program) {
            emit(manual_page(commands, program.catalog));
            return Exit::done;
          }};
}

}  // namespace elect::cli
