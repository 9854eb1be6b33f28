package bmc

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// subscriptionContext marks a subscription as made by an instance of this operator, or of metal-operator.
const subscriptionContext = "metal-operator"

// Subscriptions manages where a BMC sends its events.
type Subscriptions struct {
	conn  *Conn
	guard Guard
}

// Subscriptions returns the event controls.
func (c *Conn) Subscriptions(guard Guard) Subscriptions { return Subscriptions{c, guard} }

// Links are the URIs of a BMC's two subscriptions.
type Links struct{ Alerts, Metrics string }

type subscriptionResult struct {
	receiver string
	links    Links
	refusal  error
}

// PointAt makes receiver, a base URL, the only instance that gets the events of the BMC object
// with this name. If it is empty, none does. Links from a status are not trusted: they may be an earlier owner's.
func (s Subscriptions) PointAt(ctx context.Context, receiver, name string) (links Links, err error) {
	err = s.conn.do(withGuard(ctx, s.guard), func(client *gofish.APIClient) error {
		if last := s.conn.survey.subscriptions; last != nil && last.receiver == receiver {
			links = last.links
			return last.refusal
		}
		var err error
		links, err = s.point(client, receiver, name)
		if failure, ok := errors.AsType[*Error](s.conn.classify(err)); err == nil || ok && failure.Refused() {
			s.conn.survey.subscriptions = &subscriptionResult{receiver, links, err}
		}
		return err
	})
	return links, err
}

func (s Subscriptions) point(client *gofish.APIClient, receiver, name string) (links Links, err error) {
	service, err := client.Service.EventService()
	if err != nil {
		return links, err
	}
	if service == nil || service.SubscriptionsLink == "" {
		return links, refusalf("the BMC has no event service")
	}
	existing, err := service.Subscriptions()
	if err != nil {
		return links, err
	}
	one := func(path string, format schemas.EventFormatType) (string, error) {
		var kept string
		for _, old := range slices.DeleteFunc(slices.Clone(existing), func(old *schemas.EventDestination) bool {
			return old.Context != subscriptionContext || !strings.HasSuffix(old.Destination, path)
		}) {
			if kept == "" && old.Destination == receiver+path {
				kept = old.ODataID
			} else if err := service.DeleteEventSubscription(old.ODataID); err != nil {
				return kept, err
			}
		}
		if kept != "" || receiver == "" {
			return kept, nil
		}
		return subscribe(client, service.SubscriptionsLink, receiver+path, format)
	}
	var metricsErr error
	links.Alerts, err = one("/serverevents/alerts/"+name, schemas.EventEventFormatType)
	links.Metrics, metricsErr = one("/serverevents/metricsreport/"+name, schemas.MetricReportEventFormatType)
	if err == nil {
		err = metricsErr
	}
	return links, err
}

// subscribe sends only what every vendor takes; gofish's own request has a retry policy, which iLO refuses.
func subscribe(client *gofish.APIClient, collection, destination string, format schemas.EventFormatType) (string, error) {
	body := struct {
		Destination, Context, Protocol string
		EventFormatType                schemas.EventFormatType
	}{destination, subscriptionContext, "Redfish", format}
	response, err := client.Post(collection, body) //nolint:bodyclose // gofish's helper closes it
	if err != nil {
		return "", err
	}
	defer schemas.DeferredCleanupHTTPResponse(response)
	location, err := response.Location()
	if err != nil {
		return "", err
	}
	return location.Path, nil
}
