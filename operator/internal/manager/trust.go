package manager

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

func (o *Options) bmcTLS() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: o.SkipCertValidation}
	if o.CAFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(o.CAFile)
	if err != nil {
		return nil, fmt.Errorf("--bmc-ca-file: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--bmc-ca-file: %s holds no PEM certificate", o.CAFile)
	}
	return config, nil
}

// bmcHostKeys returns nil if the user has neither given the keys nor waived the check.
func (o *Options) bmcHostKeys() (ssh.HostKeyCallback, error) {
	switch {
	case o.KnownHostsFile != "":
		check, err := knownhosts.New(o.KnownHostsFile)
		if err != nil {
			return nil, fmt.Errorf("--bmc-ssh-known-hosts: %w", err)
		}
		return check, nil
	case o.SkipCertValidation:
		return ssh.InsecureIgnoreHostKey(), nil
	}
	return nil, nil
}
