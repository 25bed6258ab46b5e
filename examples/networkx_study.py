"""Does the best-connected family of Renaissance Florence win more often? It depends on the election."""

import networkx as nx

import elect

families = nx.florentine_families_graph()
network = elect.load(families)
medici = network.node_list.index("Medici")
print(f"{network.nodes} families; the Medici have {families.degree['Medici']} of the {network.edges} marriages")

studies = {
    "fair": elect.trials(network, trials=20_000, seed=1),
    "by degree": elect.trials(network, trials=20_000, seed=1, weights=dict(families.degree)),
    "constant rate": elect.trials(network, trials=20_000, seed=1, rate="constant"),
}
for name, result in studies.items():
    share = result.wins[medici] / result.trials
    print(f"{name:14} the Medici win {share:.3f}; their fair share is {result.fair_share[medici]:.3f}")

# Some families are tied to the others only through the Medici.
crash = elect.run(network, seed=1, faults=[(500, "crash", "Medici")])
for part in crash.parts or []:
    print(f"without the Medici, {part['leader']} leads {len(part['members'])}")
