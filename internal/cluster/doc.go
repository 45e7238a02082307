// Package cluster holds the tests that need a real Slurm cluster. They skip
// unless `make test-cluster` has started one.
package cluster
