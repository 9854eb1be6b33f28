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
  - biosversions
  - bmcsettings
  - bmcversions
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
  - biosversions/finalizers
  - biosversions/status
  - biosversionsets/finalizers
  - biosversionsets/status
  - bmcs/finalizers
  - bmcs/status
  - bmcsettings/finalizers
  - bmcsettings/status
  - bmcsettingssets/finalizers
  - bmcsettingssets/status
  - bmcusers/finalizers
  - bmcusers/status
  - bmcversions/finalizers
  - bmcversions/status
  - bmcversionsets/finalizers
  - bmcversionsets/status
  - endpoints/finalizers
  - endpoints/status
  - serverbootconfigurations/finalizers
  - serverbootconfigurations/status
  - serverclaims/finalizers
  - serverclaims/status
  - servermaintenances/finalizers
  - servermaintenances/status
  - serverreadinessrules/status
  - servers/finalizers
  - servers/status
  - unmanagedservers/status
  verbs:
  - update
- apiGroups:
  - metal.ironcore.dev
  resources:
  - biossettingssets
  - biosversionsets
  - bmcsettingssets
  - bmcusers
  - bmcversionsets
  - endpoints
  - serverclaims
  - serverreadinessrules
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
