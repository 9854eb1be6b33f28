package service

import (
	"fmt"
	"net/http"
	"strings"
)

// The messages of the protocol.

func success() *message { return newMessage(http.StatusOK, "Success", "The request succeeded.") }

func noValidSession() *message {
	return newMessage(http.StatusUnauthorized, "NoValidSession", "The request has no valid credentials.")
}

func insufficientPrivilege() *message {
	return newMessage(http.StatusForbidden, "InsufficientPrivilege", "The account's role does not allow this.")
}

func passwordChangeRequired(account string) *message {
	return newMessage(http.StatusForbidden, "PasswordChangeRequired", "Change the Password of %s first.", account)
}

func missingAtURI(uri string) *message {
	return newMessage(http.StatusNotFound, "ResourceMissingAtURI", "There is no resource at %s.", uri)
}

func methodNotAllowed() *message {
	return newMessage(http.StatusMethodNotAllowed, "OperationNotAllowed", "The resource does not allow this method.")
}

func headerInvalid(status int, header string) *message {
	return newMessage(status, "HeaderInvalid", "The service cannot honour the header %s.", header)
}

func preconditionFailed() *message {
	return newMessage(http.StatusPreconditionFailed, "PreconditionFailed", "If-Match is not the resource's current ETag.")
}

func malformedJSON(reason string) *message {
	return badRequest("MalformedJSON", "The body cannot be read.").because(reason)
}

func bodyTooDeep() *message {
	return malformedJSON(fmt.Sprintf("it is nested deeper than %d levels", MaxBodyDepth))
}

func malformedForm(reason string) *message {
	return badRequest("UnrecognizedRequestBody", "The form cannot be read.").because(reason)
}

func payloadTooLarge(limit int) *message {
	return newMessage(http.StatusRequestEntityTooLarge, "PayloadTooLarge", "The body is too large.").
		because(fmt.Sprintf("the limit is %d bytes", limit))
}

func bodyTimedOut() *message {
	return newMessage(http.StatusRequestTimeout, "OperationTimeout", "The body did not arrive in time.")
}

func uriTooLong() *message {
	return newMessage(http.StatusRequestURITooLong, "GeneralError", "The URI is too long.").
		because(fmt.Sprintf("the limit is %d bytes", MaxURILength))
}

func queryUnsupported(name string) *message {
	return newMessage(http.StatusNotImplemented, "QueryParameterUnsupported", "The query parameter %s is not supported.", name)
}

func badQueryValue(name, value string) *message {
	return badRequest("QueryParameterValueFormatError", "%q is not a valid value for the query parameter %s.", value, name)
}

func queryCombination() *message {
	return badRequest("QueryCombinationInvalid", "The query parameter only cannot be combined with another.")
}

func queryNeedsCollection() *message {
	return badRequest("QueryNotSupportedOnResource", "This query applies only to collections.")
}

func queryNeedsGet() *message {
	return badRequest("QueryNotSupportedOnOperation", "This query applies only to GET.")
}

func queryOutOfRange(value, name, allowed string) *message {
	return badRequest("QueryParameterOutOfRange", "The value %s of the query parameter %s is not in the range %s.", value, name, allowed)
}

func expansionTooLarge() *message {
	return newMessage(http.StatusInsufficientStorage, "InsufficientStorage", "The reply is too large for this query.").
		because(fmt.Sprintf("the limit is %d links and %d bytes", maxExpandLinks, maxExpandBytes))
}

// standardFailure is what a BMC would say with a status that a fault chose.
func standardFailure(status int) *message {
	switch status {
	case http.StatusUnauthorized:
		return noValidSession()
	case http.StatusForbidden:
		return insufficientPrivilege()
	case http.StatusPreconditionFailed:
		return preconditionFailed()
	case http.StatusInternalServerError:
		return newMessage(status, "InternalError", "The service had an internal error.")
	case http.StatusServiceUnavailable:
		return newMessage(status, "ServiceTemporarilyUnavailable", "The service is unavailable; try again in %s seconds.", "30")
	}
	return newMessage(status, "GeneralError", "The request failed.")
}

// The messages about properties.

func noOperation() *message { return badRequest("NoOperation", "The body asks for no change.") }

func propertyUnknown(path string) *message {
	return badRequest("PropertyUnknown", "The resource has no property %s.", path).about(path)
}

func propertyNotWritable(path string) *message {
	return badRequest("PropertyNotWritable", "The property %s is read-only.", path).about(path)
}

func propertyMissing(path string) *message {
	return badRequest("PropertyMissing", "The property %s is required.", path).about(path)
}

func alreadyExists(kind, property, value string) *message {
	return newMessage(http.StatusConflict, "ResourceAlreadyExists", "A %s whose %s is %q exists already.", kind, property, value).
		about(property)
}

func limitReached(limit int) *message {
	return badRequest("CreateLimitReachedForResource", "No more of these can be created.").
		because(fmt.Sprintf("the limit is %d", limit))
}

func sessionLimit(limit int) *message {
	return newMessage(http.StatusServiceUnavailable, "SessionLimitExceeded", "No more sessions can be opened.").
		because(fmt.Sprintf("the limit is %d", limit))
}

func inUse(reason string) *message {
	return newMessage(http.StatusConflict, "ResourceInUse", "The resource is in use.").because(reason)
}

func noRoom(collection, reason string) *message {
	return badRequest("ResourceCreationConflict", "The resource does not fit beside those in %s.", collection).
		because(reason)
}

// The messages about actions.

func actionNotSupported(action string) *message {
	return badRequest("ActionNotSupported", "The action %s is not supported.", action)
}

func parameterMissing(action, name string) *message {
	return badRequest("ActionParameterMissing", "The action %s needs the parameter %s.", action, name).about(name)
}

func parameterUnknown(action, name string) *message {
	return badRequest("ActionParameterUnknown", "The action %s has no parameter %s.", action, name).about(name)
}

func parameterWrong(action, name string) *message {
	return badRequest("ActionParameterValueError", "The parameter %s of the action %s is wrong.", name, action).about(name)
}

// flaw is what is wrong with a value, wherever it stood. Its kind ends the key
// of the message.
type flaw struct{ kind, reason string }

// The kinds of flaw that lie with the property, whatever its value.
const (
	unknownProperty  = "Unknown"
	readOnlyProperty = "NotWritable"
)

func wrongType(want string) *flaw { return &flaw{"TypeError", "it must be " + want} }

func badFormat(reason string) *flaw { return &flaw{"FormatError", reason} }

func outOfRange(reason string) *flaw { return &flaw{"OutOfRange", reason} }

func notInList(choices []string) *flaw {
	return &flaw{"NotInList", "choose from " + strings.Join(choices, ", ")}
}

func (f *flaw) inProperty(value, path string) *message {
	switch f.kind {
	case unknownProperty:
		return propertyUnknown(path)
	case readOnlyProperty:
		return propertyNotWritable(path)
	}
	return badRequest("PropertyValue"+f.kind, "%q is not a valid value for %s.", value, path).about(path).because(f.reason)
}

func (f *flaw) inParameter(value, name, action string) *message {
	return badRequest("ActionParameterValue"+f.kind, "%q is not a valid %s for %s.", value, name, action).about(name).because(f.reason)
}
