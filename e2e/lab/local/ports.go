package local

import "github.com/bmclab-dev/bmclab/internal/ports"

// replicaPorts has each replica's port for one purpose, by instance/replica.
type replicaPorts map[string]ports.Port

// of reserves a replica's port on first use.
func (p replicaPorts) of(sender string) (ports.Port, error) {
	if port, reserved := p[sender]; reserved {
		return port, nil
	}
	port, err := ports.Reserve()
	if err == nil {
		p[sender] = port
	}
	return port, err
}

func (p replicaPorts) close() {
	for _, port := range p {
		port.Close()
	}
}
