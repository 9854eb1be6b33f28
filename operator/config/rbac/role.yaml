---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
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
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - delete
  - get
  - list
  - update
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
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
  - bmcsettings/finalizers
  - bmcsettings/status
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
  - bmcsettings
  - bmcusers
  - endpoints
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
  - bmcsecrets
  - servers
  verbs:
  - create
  - get
  - list
  - patch
  - watch
