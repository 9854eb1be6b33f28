---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
- apiGroups:
  - metal.ironcore.dev
  resources:
  - biossettings
  - serverbootconfigurations
  - servermaintenances
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - metal.ironcore.dev
  resources:
  - biossettings/finalizers
  - biossettings/status
  - biossettingssets/finalizers
  - biossettingssets/status
  - bmcs/finalizers
  - bmcs/status
  - bmcusers/finalizers
  - bmcusers/status
  - endpoints/finalizers
  - endpoints/status
  - serverbootconfigurations/finalizers
  - serverbootconfigurations/status
  - serverclaims/finalizers
  - serverclaims/status
  - servermaintenances/finalizers
  - servermaintenances/status
  - servers/finalizers
  - servers/status
  - unmanagedservers/status
  verbs:
  - update
- apiGroups:
  - metal.ironcore.dev
  resources:
  - biossettingssets
  - bmcusers
  - serverclaims
  - unmanagedservers
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - metal.ironcore.dev
  resources:
  - bmcs
  - servers
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - metal.ironcore.dev
  resources:
  - bmcsecrets
  verbs:
  - create
  - get
  - list
  - watch
- apiGroups:
  - metal.ironcore.dev
  resources:
  - endpoints
  verbs:
  - get
  - list
  - watch
