#include "elect/io/tables/rows.hpp"

#include <gmock/gmock.h>

#include "network/inspect.hpp"

namespace elect {
namespace {

std::string fields_of(const std::string& text, char separator = ',') {
  const Source source("a.csv", text);
  RowSplitter splitter(source, Syntax::csv, separator);
  std::string fields;
  for (Row row; splitter.next(row); fields += '/') {
    for (const std::string_view field : row.cells) fields += fmt::format("[{}]", field);
  }
  return fields;
}

TEST(Csv, SplitsFields) {
  const std::pair<const char*, const char*> cases[] = {
      {"", ""},
      {"\uFEFFa, b\r\n\r\n,\rc,", "[a][b]/[c][]/"},
      {"\"a;\n\"\"b\"\"\" , \" c\",5\" disk", "[a;\n\"b\"][ c][5\" disk]/"},
      {"sep=,\na;b,c", "[a;b][c]/"},
      {"id,tags\na,x;y", "[id][tags]/[a][x;y]/"},
  };
  for (const auto& [text, fields] : cases) EXPECT_EQ(fields_of(text), fields);
  EXPECT_EQ(fields_of("\ta b\t\"c\"\n", '\t'), "[][a b][c]/");
}

TEST(Csv, RefusesBrokenQuotes) {
  EXPECT_EQ(error_of([] { fields_of("a,b\n\"c,d"); }),
            "a.csv, line 2: the quote that opens \"c,d is never closed");
  EXPECT_THAT(error_of([] { fields_of("\"a\nb\",1\n\"c\"d,2"); }),
              testing::StartsWith("a.csv, line 3: text follows the closing quote"));
}

}  // namespace
}  // namespace elect
