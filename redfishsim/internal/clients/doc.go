// Package clients has only tests, in which Ironic and Ansible drive the simulator. They are slow,
// and so are kept apart from the simulator's own.
package clients
