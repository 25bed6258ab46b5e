// A program that embeds a live node: live_node KEY_FILE NAME HOST:PORT [NAME=HOST:PORT]...
// It takes part until its standard input ends, and resigns on each line that it reads.
#include <iostream>
#include <string>
#include <thread>

#include "elect/live/node.hpp"

int main(int argc, char** argv) try {
  namespace live = elect::live;
  if (argc < 4) throw std::invalid_argument("usage: live_node KEY_FILE NAME HOST:PORT [NAME=HOST:PORT]...");
  live::NodeOptions options{
      .name = argv[2], .listen = live::Address::parse(argv[3]), .key = live::Key::read(argv[1])};
  for (int i = 4; i < argc; ++i) options.neighbours.push_back(live::Neighbour::parse(argv[i]));

  live::Node node(options, {.gained =
                                [](const live::Status& status) {
                                  std::cout << "gained among " << status.members << std::endl;
                                },
                            .lost = [] { std::cout << "lost" << std::endl; }});
  const std::jthread runner([&node] { node.run(); });
  for (std::string line; std::getline(std::cin, line);) node.resign();
  node.stop();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
