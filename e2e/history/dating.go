package history

import "time"

// date narrows each change to the write that made it. Without a reply that shows it, little more is
// known than that it came after the object's previous change and before its watch event.
func date(changes []Change, calls []Call) {
	type result struct {
		uid     string
		version uint64 // 0 for the removal
	}
	// Writes that change nothing return the same version again, so the first is the real one.
	// Of two that were under way at once, a user's is taken: operators patch in vain all the time, and steps hardly ever.
	writers := map[result]Call{}
	var inDoubt []Call
	for _, call := range calls {
		if call.IsInDoubt() {
			inDoubt = append(inDoubt, call)
		}
		for _, object := range call.Written {
			key := result{object.UID, object.Version}
			if object.Removed {
				key.version = 0
			}
			first, repeated := writers[key]
			if !repeated {
				first = call
			} else if call.From == "" && call.When.From.Before(first.When.Until) {
				first.From = ""
			}
			if call.When.Until.Before(first.When.Until) {
				first.When.Until = call.When.Until
			}
			writers[key] = first
		}
	}

	previous := map[string]time.Time{}
	for i := range changes {
		change := &changes[i]
		key := result{uid: string(change.Object.GetUID())}
		if !change.Deleted {
			key.version = parseVersion(change.Object.GetResourceVersion())
		}
		if writer, ok := writers[key]; ok {
			change.When, change.By = writer.When, writer.From
		} else {
			change.When.From = previous[key.uid]
			traceToUnanswered(change, inDoubt)
		}
		previous[key.uid] = change.When.From
	}
}

// traceToUnanswered names the author of a change that no reply shows, if all the writes that could have made it are one sender's.
// Otherwise an instance could hide a write by hanging up. The commit may come after the call's end, so Until stays.
func traceToUnanswered(change *Change, inDoubt []Call) {
	var first *Call
	for i, call := range inDoubt {
		// The log has no name for an object whose name is generated, nor for a deleted collection.
		reaches := call.Resource.GroupResource() == change.resource && call.Namespace == change.Object.GetNamespace() &&
			(call.Name == "" || call.Name == change.Object.GetName())
		switch {
		case !reaches || call.When.From.After(change.When.Until):
		case first == nil:
			first = &inDoubt[i]
		case first.From != call.From:
			return
		}
	}
	if first == nil {
		return
	}
	change.By = first.From
	if first.When.From.After(change.When.From) {
		change.When.From = first.When.From
	}
}
