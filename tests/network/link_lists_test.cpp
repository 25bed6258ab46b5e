// Edge lists and CSV files that are easily misread.
#include <gmock/gmock.h>

#include "elect/io/tables/weight_file.hpp"
#include "network/inspect.hpp"
#include "network/refusals.hpp"

namespace elect {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(LinkLists, ReadArrowsPairsHeadersAndFurtherColumns) {
  for (const char* text :
       {"a → b\nb – c", "a --> b\nb <=> c", "(a, b)\n(b, c)", "('a', 'b'),\n('b', 'c')",
        "id source target\n1 a b\n2 b c", "Node A\tNode B\na\tb\nb\tc", "a b fibre\nb c leased line",
        "a b 2024-01-01 10:00\nb c 2024-01-02 11:00", "a b NA\nb c 2", "a b -\nb c +"}) {
    EXPECT_EQ(ports_of(read_text("a.txt", text).network), path_abc) << text;
  }
  EXPECT_EQ(ports_of(read_text("a.txt", "a hub fibre\nb hub radio").network), "a:hub|hub:a,b|b:hub");
  EXPECT_EQ(ports_of(read_text("a.txt", "1 2 3\n2 3 4\n3 4 1").network), "1:2|2:1,3|3:2,4|4:3");
  EXPECT_EQ(ports_of(read_text("a.csv", "0,1,5").network), "0:1|1:0");
  EXPECT_EQ(ports_of(read_text("a.csv", "(0, 0),(1, 0)").network), "(0, 0):(1, 0)|(1, 0):(0, 0)");
}

TEST(Tables, AreReadInTheOnlyLayoutThatFits) {
  const char* const cases[][3] = {
      {"a.txt", "c x\np edge 2 1\ne 1 2", "1:2|2:1"},
      {"a.txt", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1", "1:2|2:1"},
      {"a.txt", "#a.py\n# GMT Sat\n0 1 4", "0:1,4|1:0|4:0"},
      {"a.txt", "b a c\na\nc", "b:a,c|a:b|c:b"},
      {"a.txt", "0 1 0 0\n1 0 2 0\n0 2 0 0\n0 0 0 0", "0:1|1:0,2|2:1|3:"},
      {"a.txt", "1 2 0,5\n3 4 1,5", "1:2|2:1|3:4|4:3"},
      {"a.txt", "a b\nb 3", "a:b|b:a,3|3:b"},
      {"a.txt", "a, b, 1\nb, c, 2", path_abc},
      {"a.txt", "(0, 0);(0, 1);6", "(0, 0):(0, 1)|(0, 1):(0, 0)"},
      {"a.txt", "a|b\nb|c", path_abc},
      {"a.txt", "New York,Los Angeles\nSan Jose,Los Angeles",
       "New York:Los Angeles|Los Angeles:New York,San Jose|San Jose:Los Angeles"},
      {"a.csv", "Our lab,,\n\n,1,2\n1,0,1\n2,1,0", "1:2|2:1"},
      {"a.csv", ",a,b\na,0,1\nb,1,0", "a:b|b:a"},
      {"a.csv", "a,b,1;2;3\nb,c,4;5;6", path_abc},
      {"a.csv", "Lee, Ann;Bo\nBo;Ray, Cy", "Lee, Ann:Bo|Bo:Lee, Ann,Ray, Cy|Ray, Cy:Bo"},
      {"a.csv", "child,parent\na,NA\nb,a", "a:b|b:a"},
      {"a.csv", "from,to\n\"NA\",ZA", "NA:ZA|ZA:NA"},
  };
  for (const auto& [file, text, ports] : cases)
    EXPECT_EQ(ports_of(read_text(file, text).network), ports) << text;
}

TEST(LinkLists, KeepTheNumbersOnLinks) {
  const char* const cases[][3] = {
      {"a.txt", "a b 0.5\nb c 2", "weight"},
      {"a.txt", "a b {'kind': 'x', 'delay': 0.5}\nb c {'delay': np.float64(2.0)}", "delay"},
      {"a.csv", "Delay;Source;Target\n0,5;a;b\n2;b;c\n7;c;b", "Delay"},
  };
  for (const auto& [file, text, key] : cases)
    EXPECT_THAT(read_text(file, text).network.link_attributes().at(key), ElementsAre(0.5, 0.5, 2, 2)) << text;
}

TEST(LinkLists, RefuseOtherLayouts) {
  expect_refusals("a.txt", {
                               {"Ann Lee E1 {}\nAnn Lee E2 {}", 1, "where the names end"},
                               {"Paris Nice\nNice New York", 2, "has a third word, but line 1 has none"},
                               {"Paris Nice 3\nNew York Nice 4", 2, "has a third word"},
                               {"Paris Nice\nNice New York\nNew York Paris", 2, "names with spaces"},
                               {"a - b - c", 1, "where the names end"},
                               {"a to b\nb to c", 1, "--columns 1,3"},
                               {"A\tpp\tB\nB\tpd\tC", 1, "--columns 1,3"},
                               {"\"from\" \"to\"\n\"1\" \"a\" \"b\"", 1, "--columns 2,3"},
                               {"e 1 2\ne 2 3", 1, "DIMACS"},
                               {"1 2 3\n2 1 4\n3 1 4\n4 2 3", 1, "adjacency list"},
                               {"4\n1 2 3\n2 3 1\n3 4 2", 1, "expected two node names"},
                               {"1 2 3\n2 3", 1, "adjacency list"},
                               {"a,x b,y\nc,z d,w", 1, "--separator space; or --separator comma"},
                               {"a b\nb NA", 2, "missing value"},
                               {"u v\na b\nb c", 1, "--columns 'u,v'"},
                               {"who whom score\na b 1\nb c 2", 1, "start a header with #"},
                               {"0.0 1.0 1.0\n1.0 0.0 0.0\n1.0 0.0 0.0", 1, "adjacency matrix"},
                               {"0 5 2\n5 0 1\n2 1 0", 1, "adjacency matrix"},
                               {"1 1 0\n1 1 1\n0 1 1", 1, "adjacency matrix"},
                               {"% bip unweighted\n1 1", 1, "one number is two nodes"},
                               {"BW\nBw", 1, "--format graph6"},
                               {"XXX\nX.X", 1, "--format grid"},
                           });
}

TEST(LinkLists, NoteWhatStaysAmbiguous) {
  const auto notes = [](const char* file, const char* text) { return read_text(file, text).notes; };
  EXPECT_THAT(notes("a.txt", "New York Reno"), Contains(HasSubstr("'New York Reno' links 'New' and 'York'")));
  EXPECT_THAT(notes("a.txt", "who whom\na b"), Contains(HasSubstr("if it is a header")));
  EXPECT_THAT(notes("a.txt", "Ann Bob\nbob Cy"), Contains(HasSubstr("'bob' and 'Bob' look alike")));
  EXPECT_THAT(notes("a.txt", "1 2\n2.0 3"), Contains(HasSubstr("'2' and '2.0' look alike")));
  EXPECT_THAT(notes("a.csv", "0,1\n5,6\n6,1"), Contains(HasSubstr("if it is a header")));
}

TEST(LinkLists, TakeChosenColumns) {
  const char* const cases[][3] = {{"a.txt", "1,3", "a pp b\nb pp c"},
                                  {"a.txt", "1,2", "a b\nb c fibre"},
                                  {"a.txt", "who,whom", "id who whom\n1 a b\n2 b c"},
                                  {"a.txt", "2,3", "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\""},
                                  {"a.csv", "2,3", ",0,1\n0,a,b\n1,b,c"}};
  for (const auto& [file, columns, text] : cases) {
    Source source(file, text);
    source.columns = columns;
    EXPECT_EQ(ports_of(read_network(source, choose_reader(file, "")).network), path_abc) << text;
  }
}

TEST(Labels, StandInForNamesIfUnique) {
  const Network network(4, {}, {.names = {"0", "1", "2", "3"}, .labels = {"Ann", "0", "Bo", "Bo"}});
  EXPECT_THAT(network.find(std::vector<std::string_view>{"Ann", "0", "Bo"}), ElementsAre(0, 0, no_node));
  EXPECT_THAT(read_weight_file(Source("w.csv", "Ann,5\n1,6\n2,7\n3,8"), network), ElementsAre(5, 6, 7, 8));
}

}  // namespace
}  // namespace elect
