"""Arrays in, arrays out: k-means, ensembles, co-association, trees and cuts."""
