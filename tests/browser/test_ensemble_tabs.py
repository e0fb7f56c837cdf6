def test_the_ensemble_tabs_follow_the_controls_and_turn_their_pages(tab):
    dashboard = tab.show("Explorer('moons', recipe='classic', n_partitions=30, n_clusters=2)")
    dashboard.open("Ensemble")
    dashboard.comes_to_say("lwgp", "2 clusters · ARI")
    with dashboard.repaints("eac", "cspa", "voting", "disputed"):
        dashboard.slide("Noise", 0.4)

    dashboard.open("Voting")
    dashboard.comes_to_say("matching", "votes for label")
    dashboard.settle()
    with dashboard.repaints("member", "matching"):
        dashboard.keys("member", "ArrowRight")

    dashboard.open("MCLA")
    tab.python("ex.n_clusters = 4")
    dashboard.comes_to_say("meta", "Meta-clusters 1–3 of 4")
    dashboard.keys("meta", "ArrowRight")
    dashboard.comes_to_say("meta", "Meta-cluster 4 of 4")
