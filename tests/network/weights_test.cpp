#include "elect/io/weights.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdio>
#include <fstream>

#include "elect/io/tables/weight_file.hpp"
#include "network/inspect.hpp"

namespace elect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Network pair_with(std::map<std::string, std::vector<double>> attributes = {}) {
  return {2, std::vector<Edge>{{0, 1}}, {.names = {"a", "w"}, .attributes = std::move(attributes)}};
}

std::vector<double> weights_in(const std::string& text) {
  return read_weight_file(Source("w.csv", text), pair_with());
}

TEST(Weights, ComeFromDegreesAttributesOrFiles) {
  const Network network = pair_with({{"battery", {0.5, 0}}});
  EXPECT_THAT(load_weights("degree", network), ElementsAre(1, 1));
  EXPECT_THAT(load_weights("battery", network), ElementsAre(0.5, 0));
  const std::string path = testing::TempDir() + "elect_weights.csv";
  std::ofstream(path) << "w,3\na,2\n";
  EXPECT_THAT(load_weights(path, network), ElementsAre(2, 3));
  std::remove(path.c_str());
}

TEST(Weights, RefusesBadSources) {
  const Network network = pair_with({{"p", {1, -2}}, {"q", {NAN, 1}}, {"r", {1, INFINITY}}});
  const std::pair<const char*, const char*> cases[] = {
      {"p", "node w is negative: -2"},
      {"q", "node a is missing"},
      {"r", "node w is infinite"},
      {"s", "attributes are 'p', 'q', 'r'"},
      {"absent.csv", "cannot read absent.csv"},
  };
  for (const auto& refusal : cases)
    EXPECT_THAT(error_of([&] { load_weights(refusal.first, network); }), HasSubstr(refusal.second));
}

TEST(Weights, TellsAnInfiniteAttributeFromAMissingOne) {
  const Network network = read_text("a.gml", "graph [ node [ id 7 load INF ] ]").network;
  EXPECT_THAT(error_of([&] { load_weights("load", network); }), HasSubstr("node 7 is infinite"));
}

TEST(WeightFile, ReadsOneTableHoweverItIsSaved) {
  for (const char* text : {
           "w,2\na,0.5",
           "sensor,battery\na,.5,\nw,2e0,\ngone,-1\ngone,?\n",
           "Weights, May\n\nNode ID;Note;Weight (kg)\na;x;0,5\nw;;2\n",
           "a\nname,weight\na,\"0,5\"\nw,2",
           "weight\tsensor\n0.5\ta\n2\tw",
           ",weight\na,0.5\nw,2",
           ",,\n,a,0.5\n,w,2",
           "id,name,value,weight\n1,a,9,0.5\n2,w,9,2",
           "Weights, May\na,0.5\nw,2",
           "Weights, May\nname,weight\na,0.5\nw,2",
           "a;0,500\nw;2,000",
           "a\t0.5\nw\t2.000",
       }) {
    EXPECT_THAT(weights_in(text), ElementsAre(0.5, 2)) << text;
  }
  EXPECT_THAT(weights_in("a,1.234\nw,2"), ElementsAre(1.234, 2));
  EXPECT_THAT(weights_in("a;1.234,5\nw;1,250"), ElementsAre(1234.5, 1.25));
  EXPECT_THAT(weights_in("a;1,234,567\nw;1\u00A0400"), ElementsAre(1234567, 1400));
}

TEST(WeightFile, GoesByTitlesWhereBothColumnsNameNodes) {
  const Network network = read_text("a.edges", "1 2\n2 3").network;
  const auto weights = [&](std::string_view header) {
    return read_weight_file(Source("w.csv", fmt::format("{}\n3,1\n1,2\n2,3", header)), network);
  };
  EXPECT_THAT(weights("rank,node"), ElementsAre(3, 1, 2));
  EXPECT_THAT(weights("node,rank"), ElementsAre(2, 3, 1));
  EXPECT_THAT(error_of([&] { weights("Weights, May"); }), HasSubstr("line 1: the columns are ambiguous"));
}

TEST(WeightFile, NamesTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"a,1\nw,-2", "w.csv, line 2: the weight of node w is negative: -2"},
      {"a,\nw,2", "line 1: the weight of node a is missing"},
      {"a,1\nw,heavy", "line 2: the weight of node w is not a number"},
      {"name,weight,note\na,1,5\nw,3", "line 2: the columns of 'a,1,5' are ambiguous"},
      {"a,Inf\nw,2", "line 1: the weight of node a is infinite"},
      {"a,heavy\nw,2", "line 1: the weight of node a is not a number: 'heavy'"},
      {"a,1\nw,2\na,1", "line 3: node a is repeated; line 1 already"},
      {"a;1,234\nw;2", "node a is ambiguous: 1,234 may be a fraction or thousands. Write 1,2340 or 1234"},
      {"a;1.234\nw;2", "node a is ambiguous"},
      {"a,1.234\nw,\"0,5\"", "node a is ambiguous"},
      {"a,1,2\nw,3,4", "line 1: the columns of 'a,1,2' are ambiguous"},
      {"name,weight,note\na,0,5,\nw,2,", "line 2: the columns of 'a,0,5,' are ambiguous"},
      {"name,weight,weight\na,1,2", "line 1: the columns are ambiguous"},
      {"id,name,weight\na,w,1\nw,a,2", "line 1: the columns are ambiguous"},
      {"a,1\ngone,1\nW,2", "w.csv: no row gives a weight for node w. The name 'W' on line 3 matches no node"},
      {"", "node a or for 1 other node"},
  };
  for (const auto& refusal : cases)
    EXPECT_THAT(error_of([&] { weights_in(refusal.first); }), HasSubstr(refusal.second));
}

}  // namespace
}  // namespace elect
