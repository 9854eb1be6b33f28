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
  - serverbootconfigurations/finalizers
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
  - bmcs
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
  - bmcsecrets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - metal.ironcore.dev
  resources:
  - servers
  verbs:
  - create
  - get
  - list
  - patch
  - watch
