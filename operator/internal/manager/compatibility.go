package manager

import "flag"

const noWebhooks = "there are no admission webhooks"

// flagsWithoutEffect are flags of metal-operator, with the reason why each does nothing here.
var flagsWithoutEffect = map[string]string{
	"webhook-port":              noWebhooks,
	"webhook-cert-path":         noWebhooks,
	"webhook-cert-name":         noWebhooks,
	"webhook-cert-key":          noWebhooks,
	"dns-record-template-path":  "no DNS records are created",
	"registry-resync-interval":  "a report wakes its Server at once",
	"registry-client-timeout":   "the registry is read in memory",
	"resource-polling-timeout":  "a BMC is polled until it answers",
	"bmc-reset-resync-interval": "a restarting BMC is read at --resource-polling-interval",
}

func (o *Options) bindFlagsWithoutEffect(flags *flag.FlagSet) {
	for name, reason := range flagsWithoutEffect {
		flags.Func(name, "No effect: "+reason+".", func(string) error {
			o.withoutEffect = append(o.withoutEffect, name)
			return nil
		})
	}
}
