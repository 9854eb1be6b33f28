package scope

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// newInformer makes the client's part of the scope behave as a label selector does on the API server.
func (s *Scope) newInformer(source cache.ListerWatcher, example runtime.Object, resync time.Duration, indexers cache.Indexers) cache.SharedIndexInformer {
	if s.decidesInClient() {
		sieve := &sieve{scope: s, source: cache.ToListerWatcherWithContext(source)}
		source = &cache.ListWatch{ListWithContextFunc: sieve.list, WatchFuncWithContext: sieve.watch}
	}
	return cache.NewSharedIndexInformer(source, example, resync, indexers)
}

// sieve keeps the foreign objects of one kind from the cache.
type sieve struct {
	scope  *Scope
	source cache.ListerWatcherWithContext
	// admitted has the UIDs that the cache may hold. One that leaves the scope stays here
	// until it is deleted, because a watch that restarts can deliver the departure again.
	admitted sync.Map
}

func (s *sieve) admit(object client.Object) bool {
	owned := s.scope.Owns(object)
	if owned {
		s.admitted.Store(object.GetUID(), nil)
	}
	return owned
}

func (s *sieve) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	list, err := s.source.ListWithContext(ctx, options)
	if err != nil {
		return nil, err
	}
	return list, keepItems(list, s.admit)
}

func keepItems(list runtime.Object, keep func(client.Object) bool) error {
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	return meta.SetList(list, slices.DeleteFunc(items, func(item runtime.Object) bool { return !keep(item.(client.Object)) }))
}

// watch does not use watch.Filter, whose goroutine stays behind if the reader stops with an event pending.
func (s *sieve) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	incoming, err := s.source.WatchWithContext(ctx, options)
	if err != nil {
		return nil, err
	}
	events := make(chan watch.Event)
	outgoing := watch.NewProxyWatcher(events)
	go func() {
		<-outgoing.StopChan()
		incoming.Stop()
	}()
	go func() {
		defer close(events)
		for event := range incoming.ResultChan() {
			if s.passes(&event) {
				select {
				case events <- event:
				case <-outgoing.StopChan():
					return
				}
			}
		}
	}()
	return outgoing, nil
}

// passes turns a departure into a deletion. Bookmarks and errors pass, or the cache would never sync.
func (s *sieve) passes(event *watch.Event) bool {
	switch event.Type {
	case watch.Added, watch.Modified:
		object := event.Object.(client.Object)
		if s.admit(object) {
			return true
		}
		_, wasAdmitted := s.admitted.Load(object.GetUID())
		departed := wasAdmitted && event.Type == watch.Modified
		event.Type = watch.Deleted
		return departed
	case watch.Deleted:
		s.admitted.Delete(event.Object.(client.Object).GetUID())
	}
	return true
}
