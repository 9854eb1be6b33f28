package history

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// Recorder follows the objects of some kinds, and joins their changes to the audit log.
type Recorder struct {
	audit  *AuditLog
	config *rest.Config
	stop   func()

	mu      sync.Mutex // guards the fields below
	changes []Change
	// forgotten counts the changes that were dropped from the front, and baseline has what they left.
	forgotten int
	baseline  []Change
	reached   map[schema.GroupResource]uint64
	deleted   map[string]time.Time // by UID
	gaps      []string
	appended  chan struct{}
}

// Record resets the audit log, lists each resource and then watches it until [Recorder.Stop].
func Record(ctx context.Context, config *rest.Config, audit *AuditLog, resources []schema.GroupVersionResource) (*Recorder, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	if _, _, err := audit.CatchUp(ctx, config); err != nil {
		return nil, err
	}
	audit.reset()
	watchCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var watchers sync.WaitGroup
	r := &Recorder{
		audit: audit, config: config,
		stop:    func() { cancel(); watchers.Wait() },
		reached: map[schema.GroupResource]uint64{}, deleted: map[string]time.Time{}, appended: make(chan struct{}),
	}
	// The first list of a custom resource waits for the server's cache of it, so they go side by side.
	var lists errgroup.Group
	for _, resource := range resources {
		lists.Go(func() error {
			watcher, err := r.listAndWatch(ctx, watchCtx, resource.GroupResource(), client.Resource(resource))
			if err != nil {
				return fmt.Errorf("recording %s: %w", resource.GroupResource(), err)
			}
			watchers.Go(func() { r.drain(watchCtx, resource.GroupResource(), watcher) })
			return nil
		})
	}
	if err := lists.Wait(); err != nil {
		r.Stop()
		return nil, err
	}
	return r, nil
}

// Stop ends the watches.
func (r *Recorder) Stop() { r.stop() }

// listAndWatch returns a watch that resumes from its last event, since watches close silently under load.
func (r *Recorder) listAndWatch(ctx, watchCtx context.Context, resource schema.GroupResource, client dynamic.ResourceInterface) (watch.Interface, error) {
	// This list waits for the server's cache of the kind. One that is filled after the next list would find that list too old.
	if _, err := client.List(ctx, metav1.ListOptions{ResourceVersion: "0"}); err != nil {
		return nil, err
	}
	list, err := client.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		r.add(resource, &list.Items[i], false)
	}
	r.mu.Lock()
	r.reached[resource] = parseVersion(list.GetResourceVersion())
	r.mu.Unlock()
	return watchtools.NewRetryWatcherWithContext(watchCtx, list.GetResourceVersion(), &cache.ListWatch{WatchFuncWithContext: client.Watch})
}

func (r *Recorder) drain(ctx context.Context, resource schema.GroupResource, watcher watch.Interface) {
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if object, ok := event.Object.(*unstructured.Unstructured); ok && event.Type != watch.Error {
			r.add(resource, object, event.Type == watch.Deleted)
		} else if ctx.Err() == nil {
			r.addGap(fmt.Sprintf("the watch of %s could not resume: %s", resource, apierrors.FromObject(event.Object)))
		}
	}
}

func (r *Recorder) add(resource schema.GroupResource, object *unstructured.Unstructured, deleted bool) {
	object.SetManagedFields(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changes = append(r.changes, Change{Object: object, Deleted: deleted, When: Span{Until: time.Now()}, resource: resource})
	r.reached[resource] = max(r.reached[resource], parseVersion(object.GetResourceVersion()))
	if deleted {
		r.deleted[string(object.GetUID())] = time.Now()
	}
	close(r.appended)
	r.appended = make(chan struct{})
}

func (r *Recorder) addGap(gap string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.gaps = append(r.gaps, gap)
}

// Follow calls handle with every change, from the first, until the context ends.
// Of When and By, only When.Until is set: the time at which the watch showed the change.
func (r *Recorder) Follow(ctx context.Context, handle func(Change)) {
	for next := 0; ; {
		r.mu.Lock()
		next = max(next, r.forgotten)
		news, appended := r.changes[next-r.forgotten:], r.appended
		r.mu.Unlock()
		for _, change := range news {
			handle(change)
		}
		next += len(news)
		select {
		case <-appended:
		case <-ctx.Done():
			return
		}
	}
}

// parseVersion relies on resource versions being etcd revisions, as they are for every kind that is recorded.
func parseVersion(resourceVersion string) uint64 {
	version, _ := strconv.ParseUint(resourceVersion, 10, 64)
	return version
}
