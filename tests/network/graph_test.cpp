#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "elect/graph/components.hpp"
#include "elect/graph/generators.hpp"
#include "elect/graph/shape.hpp"
#include "network/grid_subgraphs.hpp"
#include "network/inspect.hpp"

namespace elect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::set<std::pair<NodeIndex, NodeIndex>> linked_pairs(const Network& network) {
  std::set<std::pair<NodeIndex, NodeIndex>> pairs;
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    for (const Link& link : network.links(node)) pairs.insert(std::minmax(node, link.neighbour));
  }
  return pairs;
}

std::string classes_of(const Network& network) {
  const Shape shape = recognise(network);
  return fmt::format("{}{}{}{}", shape.tree ? "tree " : "", shape.ring ? "ring " : "",
                     shape.clique ? "clique " : "", shape.polyominoid ? "polyominoid " : "");
}

TEST(Network, KeepsEachLinksNumberAtBothEnds) {
  // A ring of the nodes 2 to 5, with ports in no common direction, beside one more link.
  const Edge edges[] = {{2, 3}, {0, 1}, {4, 5}, {5, 2}, {4, 3}};
  const Network whole(6, edges, {}, {{"product", {6, 0, 20, 10, 12}}});
  const Network ring = largest_component(whole);
  for (const Network& network : {whole, ring, orient_ring(ring)}) {
    const std::vector<double>& products = network.link_attributes().at("product");
    ASSERT_EQ(products.size(), 2 * network.edge_count());
    for (NodeIndex node = 0; node < network.node_count(); ++node) {
      for (Port port = 0; port < network.degree(node); ++port) {
        EXPECT_EQ(
            products[network.link_index(node, port)],
            std::stoi(network.name(node)) * std::stoi(network.name(network.links(node)[port].neighbour)));
      }
    }
  }
}

TEST(Network, FindsNodesByName) {
  const std::string_view names[] = {"2", "b", "02", "3", "2"};
  EXPECT_THAT(generate("path:3").find(names), ElementsAre(2, no_node, no_node, no_node, 2));
  EXPECT_THAT(Network(3, {}, {.names = {"2", "02", "b"}}).find(names), ElementsAre(0, 2, 1, no_node, 0));
}

TEST(Network, AddsALabelOnlyIfItSaysMore) {
  const Network network(3, {}, {.labels = {"Zagreb", "1", ""}});
  EXPECT_EQ(network.describe(0), "0 (Zagreb)");
  EXPECT_EQ(network.describe(1), "1");
  EXPECT_EQ(network.describe(2), "2");
}

TEST(Network, KnowsDirectionsOnTheGrid) {
  const Network grid = generate("grid:3x3");
  for (Port port = 0; port < 4; ++port) EXPECT_EQ(grid.direction(4, port), static_cast<Direction>(port));
  EXPECT_EQ(grid.data().grid[5], (GridPoint{2, 1}));
}

TEST(Generators, WirePortsAsDocumented) {
  const struct {
    const char* generator;
    const char* ports;
    const char* classes;
    Wiring wiring = Wiring::arbitrary;
  } cases[] = {
      {"path:1", "0:", "tree ring clique "},
      {"tree:1", "0:", "tree ring clique "},
      {"tree:2", "0:1|1:0", "tree clique "},
      {"path:3", "0:1|1:0,2|2:1", "tree "},
      {"star:4", "0:1,2,3|1:0|2:0|3:0", "tree "},
      {"ring:1", "0:", "tree ring clique ", Wiring::oriented_ring},
      {"ring:2", "0:1,1|1:0,0", "ring ", Wiring::oriented_ring},
      {"ring:3", "0:1,2|1:2,0|2:0,1", "ring clique ", Wiring::oriented_ring},
      {"clique:4", "0:1,2,3|1:2,3,0|2:3,0,1|3:0,1,2", "clique "},
      {"grid:1x1", "0:", "tree ring clique polyominoid "},
      {"grid:1x3", "0:1|1:2,0|2:1", "tree polyominoid "},
      {"grid:3x2", "0:1,3|1:2,4,0|2:5,1|3:4,0|4:5,3,1|5:4,2", "polyominoid "},
      {"torus:1x1", "0:", "tree ring clique ", Wiring::torus},
      {"torus:2x2", "0:1,2,1,2|1:0,3,0,3|2:3,0,3,0|3:2,1,2,1", "", Wiring::torus},
      {"torus:3x3",
       "0:1,3,2,6|1:2,4,0,7|2:0,5,1,8|3:4,6,5,0|4:5,7,3,1|5:3,8,4,2|6:7,0,8,3|7:8,1,6,4|8:6,2,7,5", "",
       Wiring::torus},
      {"hypercube:0", "0:", "tree ring clique ", Wiring::hypercube},
      {"hypercube:2", "0:1,2|1:0,3|2:3,0|3:2,1", "ring ", Wiring::hypercube},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.generator);
    const Network network = generate(expected.generator);
    EXPECT_EQ(ports_of(network), expected.ports);
    EXPECT_TRUE(ports_pair_up(network));
    EXPECT_EQ(classes_of(network), expected.classes);
    EXPECT_EQ(network.wiring(), expected.wiring);
  }
}

TEST(Generators, ParallelEdgesArriveOnTheOppositePort) {
  EXPECT_EQ(generate("ring:2").links(0)[forward_port].back, backward_port);
  EXPECT_EQ(generate("torus:2x2").links(0)[torus_port(Direction::east)].back, torus_port(Direction::west));
}

TEST(Generators, RefuseWithTheWayOut) {
  const std::pair<const char*, const char*> cases[] = {
      {"clique:1e6", "limit of 100,000,000 edges"},
      {"hypercube:70", "limit of 50,000,000 nodes"},
      {"grid:1e10x1e10", "limit of 50,000,000 nodes"},
      {"torus:4294967296x4294967296", "limit of 50,000,000 nodes"},
      {"random:1e6,1e9", "limit of 100,000,000 edges"},
      {"path:0", "size of 1 or more"},
      {"ring:-3", "N in ring:N must be a whole number"},
      {"grid:5", "Write it as grid:WxH"},
      {"torus:3x4", "must be square"},
      {"random:5,3", "M from 4"},
      {"random:5,11", "up to 10"},
      {"rign:5", "no generator 'rign'. Use one of path:N"},
  };
  for (const auto& row : cases) EXPECT_THAT(error_of([&] { generate(row.first); }), HasSubstr(row.second));
}

TEST(Generators, TakeOneSizeForSweeps) {
  EXPECT_EQ(sized_generator("ring", 10), "ring:10");
  EXPECT_EQ(sized_generator("grid", 10), "grid:10x10");
  EXPECT_EQ(sized_generator("random", 10), "random:10,20");
  EXPECT_EQ(sized_generator("random", 3), "random:3,3");
}

TEST(Generators, RandomFamiliesFollowTheSeed) {
  for (const char* generator : {"tree:30", "polyominoid:30", "random:30,40"}) {
    EXPECT_EQ(ports_of(generate(generator, 5)), ports_of(generate(generator, 5)));
    EXPECT_NE(ports_of(generate(generator, 5)), ports_of(generate(generator, 6)));
  }
}

TEST(Generators, TreesAreUniformOverCayleysCount) {
  constexpr int trees = 125;  // 5^(5-2)
  constexpr int each = 100;
  std::map<std::set<std::pair<NodeIndex, NodeIndex>>, int> counts;
  for (int seed = 0; seed < trees * each; ++seed) {
    const Network tree = generate("tree:5", seed);
    ASSERT_TRUE(recognise(tree).tree);
    ++counts[linked_pairs(tree)];
  }
  ASSERT_EQ(counts.size(), trees);
  double chi_square = 0;
  for (const auto& [tree, count] : counts) chi_square += std::pow(count - each, 2) / each;
  EXPECT_LT(chi_square, 178.4);  // The 99.9% point for 124 degrees of freedom.
}

TEST(Generators, RandomNetworksAreConnectedAndSimpleAtEveryDensity) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto nodes = *rc::gen::inRange(1U, 60U);
    const auto edges = *rc::gen::inRange(nodes - 1, nodes * (nodes - 1) / 2 + 1);
    const Network network = generate(fmt::format("random:{},{}", nodes, edges), seed);
    RC_ASSERT(network.node_count() == nodes);
    RC_ASSERT(network.edge_count() == edges);
    RC_ASSERT(linked_pairs(network).size() == edges);
    RC_ASSERT(ports_pair_up(network));
    RC_ASSERT(count_components(network) == 1U);
  }));
  EXPECT_TRUE(recognise(generate("random:40,780")).clique);
}

TEST(Generators, GrowthRulesGivePolyominoids) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto nodes = *rc::gen::inRange(1U, 300U);
    const Network network = generate(fmt::format("polyominoid:{}", nodes), seed);
    RC_ASSERT(network.node_count() == nodes);
    RC_ASSERT(linked_pairs(network).size() == network.edge_count());
    RC_ASSERT(recognise(network).polyominoid);
  }));
}

TEST(Generators, PolyominoidsHaveCellsAndUnlinkedNeighbours) {
  const Network network = generate("polyominoid:100");
  std::uint32_t adjacent_twice = 0;
  for (const GridPoint one : network.data().grid) {
    for (const GridPoint other : network.data().grid) {
      adjacent_twice += std::abs(one.x - other.x) + std::abs(one.y - other.y) == 1;
    }
  }
  EXPECT_GE(network.edge_count(), network.node_count());
  EXPECT_LT(network.edge_count(), adjacent_twice / 2);
}

TEST(Shape, CountsThePolyominoidsOfSmallGrids) {
  const struct {
    int width, height, connected, polyominoids;
  } cases[] = {{2, 3, 86, 85}, {3, 3, 1'768, 1'641}, {3, 4, 38'922, 33'104}};
  for (const auto& expected : cases) {
    int connected = 0, polyominoids = 0;
    for_each_grid_subgraph(expected.width, expected.height, [&](const Network& network) {
      ++connected;
      polyominoids += recognise(network).polyominoid;
    });
    EXPECT_EQ(connected, expected.connected);
    EXPECT_EQ(polyominoids, expected.polyominoids);
  }
}

TEST(Shape, CountsAndLocatesHoles) {
  const struct {
    const char* drawing;
    std::uint32_t holes;
    const char* description;
    const char* place;
  } cases[] = {
      {"###\n#.#\n###", 1, "ring", "between nodes r1c1 and r3c3"},
      {"####\n####\n##.#\n####", 1, "grid shape with 1 hole", "between nodes r2c2 and r4c4"},
      {"#####\n#.#.#\n#####", 2, "grid shape with 2 holes", "between nodes r1c1 and r3c3"},
      {"#####\n#...#\n#.#.#\n#...#\n#####", 1, "2 separate parts", "between nodes r1c1 and r5c5"},
      {"##.\n#.#\n###", 0, "tree", nullptr},
      {"##.\n###", 0, "polyominoid", nullptr},
  };
  for (const auto& expected : cases) {
    SCOPED_TRACE(expected.drawing);
    const Network network = read_text("a.grid", expected.drawing).network;
    const Shape shape = recognise(network);
    EXPECT_EQ(shape.holes, expected.holes);
    EXPECT_EQ(describe(network, shape), expected.description);
    if (expected.place != nullptr) {
      EXPECT_EQ(locate_hole(network), expected.place);
    }
  }
}

TEST(Shape, IsNotFooledByDegreesAlone) {
  const Edge two_triangles[] = {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}};
  const Edge square_with_two_sides_doubled[] = {{0, 1}, {0, 1}, {1, 2}, {2, 3}, {2, 3}, {3, 0}};
  EXPECT_EQ(classes_of(Network(6, two_triangles)), "");
  EXPECT_EQ(classes_of(Network(4, square_with_two_sides_doubled)), "");
}

TEST(Shape, HandlesDeepAndWideTrees) {
  for (const char* generator : {"path:3e5", "star:3e5", "tree:3e5"})
    EXPECT_TRUE(recognise(generate(generator)).tree);
}

TEST(Shape, OrientsARingFromNodeZerosFirstPort) {
  const Edge shuffled[] = {{1, 3}, {2, 1}, {0, 2}, {3, 0}};
  const Network ring = orient_ring(Network(4, shuffled, {.names = {"a", "b", "c", "d"}}));
  EXPECT_EQ(ports_of(ring), "a:c,d|b:d,c|c:b,a|d:a,b");
  EXPECT_EQ(ring.wiring(), Wiring::oriented_ring);
  EXPECT_TRUE(ports_pair_up(ring));
  const Edge doubled[] = {{0, 1}, {0, 1}};
  EXPECT_TRUE(ports_pair_up(orient_ring(Network(2, doubled))));
  EXPECT_EQ(ports_of(orient_ring(generate("path:1"))), "0:");
}

TEST(Components, LargestKeepsNamesPortsAndData) {
  const Edge edges[] = {{0, 2}, {3, 4}, {3, 1}};
  const Network network(5, edges,
                        {.labels = {"a", "b", "c", "d", "e"}, .attributes = {{"load", {5, 6, 7, 8, 9}}}});
  const Network largest = largest_component(network);
  EXPECT_EQ(ports_of(largest), "1:3|3:4,1|4:3");
  EXPECT_TRUE(ports_pair_up(largest));
  EXPECT_THAT(largest.data().labels, ElementsAre("b", "d", "e"));
  EXPECT_THAT(largest.data().attributes.at("load"), ElementsAre(6, 8, 9));
}

TEST(Components, RefusalNamesTheNodesCutOff) {
  const Edge edges[] = {{1, 2}};
  const Network network(9, edges);
  EXPECT_THAT(error_of([&] { require_connected(network, recognise(network)); }),
              AllOf(HasSubstr("8 separate parts"), HasSubstr("nodes 0, 3, 4, 5, 6 and 2 more"),
                    HasSubstr("--largest-component")));
  const Network path = generate("path:2");
  EXPECT_NO_THROW(require_connected(path, recognise(path)));
}

}  // namespace
}  // namespace elect
