package service

import "github.com/bmclab-dev/bmclab/redfishsim/document"

// protocolFeatures declares the query parameters that the simulator answers.
func protocolFeatures() document.Object {
	return document.Object{
		"OnlyMemberQuery": true, "TopSkipQuery": true,
		"SelectQuery": false, "FilterQuery": false, "ExcerptQuery": false,
	}
}
