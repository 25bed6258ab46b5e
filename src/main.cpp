#include "elect/cli/command.hpp"

int main(int argc, char** argv) { return elect::cli::run_program(argc, argv, elect::built_in_algorithms()); }
