# The API server refuses one instance's writes outside its watch filter, whatever flags it runs with.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fence
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      # "*" alone would let a write to a status through.
      - apiGroups: [metal.ironcore.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: ["*/*"]
      - apiGroups: [""]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [secrets, configmaps]
  matchConditions:
    - name: this-instance
      expression: request.userInfo.username == ['system:serviceaccount', 'metal-operator-system', 'metal-operator-controller-manager'].join(':')
  variables:
    # Empty stands for the objects without the label.
    - name: watchFilter
      expression: "''"
    - name: label
      expression: optional.ofNonZeroValue(variables.watchFilter)
  validations:
    # Both versions count, so an object can be neither taken nor given away.
    - expression: >-
        (object == null || object.metadata.?labels[?'metal.ironcore.dev/watch-filter'] == variables.label) &&
        (oldObject == null || oldObject.metadata.?labels[?'metal.ironcore.dev/watch-filter'] == variables.label)
      reason: Forbidden
      message: the object is outside this instance's watch filter
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fence
spec:
  policyName: fence
  validationActions: [Deny]
