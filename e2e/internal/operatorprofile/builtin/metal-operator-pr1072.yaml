apiVersion: bmclab/v1
kind: OperatorProfile
name: metal-operator-pr1072
description: ironcore-dev/metal-operator with pull request 1072, which proposes --watch-filter.
extends: metal-operator-v0.7

watchFilter: {args: ["--watch-filter=${value}"]}
