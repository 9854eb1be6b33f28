package scope

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

var (
	// ErrOutOfScope refuses a write whose result the instance could not see.
	ErrOutOfScope = errors.New("the object would be outside this instance's scope")
	// ErrNameTaken means that a child's name belongs to an object that is not the parent's.
	ErrNameTaken = errors.New("the name is taken by another object")
	// ErrStale means that an object has changed since it was read.
	ErrStale = errors.New("the object has changed since it was read")
)

// Client reads from the cache and writes within a scope.
//
// Every write names the resourceVersion that was read. That version was in the
// scope, so a write cannot land on an object that has been relabelled since.
type Client struct {
	Reader
	// Live reads from the API server.
	Live Reader

	writer     client.Client
	leadership *leadership
}

// NewClient returns a client that takes part in no election, for tests that have no manager.
// The cache must hold only objects of the scope, or all objects if the scope is a label selector.
func (s *Scope) NewClient(cache client.Reader, api client.Client) *Client {
	return &Client{
		Reader: Reader{scope: s, source: cache},
		Live:   Reader{scope: s, source: api, unsifted: s.decidesInClient()},
		writer: api,
	}
}

// Leading returns [ErrNotLeading] if another replica may have taken over. It asks nobody, so it can be the last check before a write.
func (c *Client) Leading() error { return c.leadership.check() }

// EnsureChild creates a child that its parent controls, or brings an existing one up to date.
// The child has only its name and namespace set; fill sets the rest.
func (c *Client) EnsureChild(ctx context.Context, parent, child client.Object, fill func()) error {
	key := client.ObjectKeyFromObject(child)
	err := c.Get(ctx, key, child)
	if apierrors.IsNotFound(err) {
		child.SetName(key.Name)
		child.SetNamespace(key.Namespace)
		fill()
		if err = c.createChild(ctx, parent, child); !apierrors.IsAlreadyExists(err) {
			return err
		}
		// Either the cache is behind, or the twin is foreign.
		if err = c.Live.Get(ctx, key, child); apierrors.IsNotFound(err) {
			return nameTaken(child, key)
		}
	}
	if err != nil {
		return err
	}
	if !metav1.IsControlledBy(child, parent) {
		return nameTaken(child, key)
	}
	return c.Patch(ctx, child, fill)
}

func nameTaken(child client.Object, key client.ObjectKey) error {
	return fmt.Errorf("cannot create %s %q: %w", KindOf(child), key.Name, ErrNameTaken)
}

func (c *Client) createChild(ctx context.Context, parent, child client.Object) error {
	c.scope.inherit(parent, child)
	if !c.scope.Owns(child) {
		return fmt.Errorf("cannot create %s %q: %w", KindOf(child), child.GetName(), ErrOutOfScope)
	}
	if err := controllerutil.SetControllerReference(parent, child, c.writer.Scheme()); err != nil {
		return err
	}
	return c.writer.Create(ctx, child)
}

// Patch stores what change does to the object's metadata and spec, if it does anything.
// Unsaved changes to the object's status are kept.
func (c *Client) Patch(ctx context.Context, object client.Object, change func()) error {
	if err := c.checkWritable(object); err != nil {
		return err
	}
	before := copyOf(object)
	change()
	if equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	if !c.scope.Owns(object) {
		return fmt.Errorf("cannot change %s %q: %w", KindOf(object), object.GetName(), ErrOutOfScope)
	}
	stored := copyOf(object)
	if err := c.writer.Patch(ctx, stored, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return staleIfConflict(err)
	}
	object.SetResourceVersion(stored.GetResourceVersion())
	object.SetGeneration(stored.GetGeneration())
	return nil
}

// UpdateStatus stores the object's status.
func (c *Client) UpdateStatus(ctx context.Context, object client.Object) error {
	if err := c.checkWritable(object); err != nil {
		return err
	}
	return staleIfConflict(c.writer.Status().Update(ctx, object))
}

// Delete deletes the version of the object that was read. It is no error if it is already gone.
func (c *Client) Delete(ctx context.Context, object client.Object) error {
	if err := c.checkWritable(object); err != nil {
		return err
	}
	read := client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
	return staleIfConflict(client.IgnoreNotFound(c.writer.Delete(ctx, object, read)))
}

// DeleteChild deletes the object at key if parent controls it.
func (c *Client) DeleteChild(ctx context.Context, parent client.Object, key client.ObjectKey, child client.Object) error {
	if err := c.Live.Get(ctx, key, child); err != nil || !metav1.IsControlledBy(child, parent) {
		return client.IgnoreNotFound(err)
	}
	return c.Delete(ctx, child)
}

// Confirm returns [ErrStale] unless the API server still has this version of the object.
func (c *Client) Confirm(ctx context.Context, object client.Object) error {
	live := copyOf(object)
	err := c.Live.Get(ctx, client.ObjectKeyFromObject(object), live)
	if apierrors.IsNotFound(err) || err == nil && live.GetResourceVersion() != object.GetResourceVersion() {
		return ErrStale
	}
	return err
}

// checkWritable refuses an object that did not come from a read in the scope.
func (c *Client) checkWritable(object client.Object) error {
	if object.GetResourceVersion() == "" || !c.scope.Owns(object) {
		return notFound(object, object.GetName())
	}
	return nil
}

func staleIfConflict(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return fmt.Errorf("%w: %s", ErrStale, err.Error())
	}
	return err
}

func copyOf(object client.Object) client.Object {
	return object.DeepCopyObject().(client.Object)
}
