package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

// connect gives the trial an administrator's client.
func (t *trial) connect() {
	scheme := runtime.NewScheme()
	if t.err = v1alpha1.AddToScheme(scheme); t.err == nil {
		t.api, t.err = client.NewWithWatch(t.Config(), client.Options{Scheme: scheme})
	}
}

// inParallel sends requests several at a time, and returns the seconds that it took.
func (t *trial) inParallel(count int, request func(i int) error) float64 {
	if t.err != nil {
		return 0
	}
	began := time.Now()
	var group errgroup.Group
	group.SetLimit(16)
	for i := range count {
		group.Go(func() error { return request(i) })
	}
	t.err = group.Wait()
	return time.Since(began).Seconds()
}

func (t *trial) create(count int, object func(i int) client.Object) float64 {
	return t.inParallel(count, func(i int) error { return t.api.Create(t.ctx, object(i)) })
}

func (t *trial) patch(count int, object func(i int) client.Object, merge string) {
	t.inParallel(count, func(i int) error {
		return t.api.Patch(t.ctx, object(i), client.RawPatch(types.MergePatchType, []byte(merge)))
	})
}

// timeUntil returns the seconds from the start of a change until it has brought so many objects of a list's kind to a goal.
// It follows a watch. A step would judge the whole history again and again, on the cores that are being measured.
func timeUntil[T client.Object](t *trial, kind client.ObjectList, count int, isAtGoal func(T) bool, change func()) float64 {
	ctx, cancel := context.WithTimeout(t.ctx, 10*time.Minute)
	defer cancel()
	// An empty list says where the watch begins.
	if t.err = cmp.Or(t.err, t.api.List(ctx, kind, client.MatchingFields{"metadata.name": "none"})); t.err != nil {
		return 0
	}
	began, changed := time.Now(), make(chan struct{})
	go func() { defer close(changed); change() }()

	reached := map[string]bool{}
	source := &cache.ListWatch{WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		return t.api.Watch(ctx, kind, &client.ListOptions{Raw: &options})
	}}
	_, err := watchtools.Until(ctx, kind.GetResourceVersion(), source, func(event watch.Event) (bool, error) {
		if object, ok := event.Object.(T); ok && isAtGoal(object) {
			reached[object.GetName()] = true
		}
		return len(reached) == count, nil
	})
	seconds := time.Since(began).Seconds()
	<-changed
	if err != nil {
		t.err = errors.Join(t.err, fmt.Errorf("only %d of %d objects reached the goal: %w", len(reached), count, err))
	}
	return seconds
}
