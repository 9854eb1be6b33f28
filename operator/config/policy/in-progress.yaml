# Work on hardware is not changed or abandoned halfway, unless the operation annotation says so.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: work-in-progress
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [metal.ironcore.dev]
        apiVersions: ["*"]
        operations: [UPDATE, DELETE]
        resources: [biossettings, bmcsettings, biosversions, bmcversions]
      - apiGroups: [metal.ironcore.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [servers]
  matchConditions:
    # An image that was sent is in progress until it has failed or its version is read back, whatever the state says.
    - name: in-progress
      expression: >-
        oldObject.?status.?state.orValue('') in ['InProgress', 'Maintenance'] ||
        dyn(oldObject).?status.?flash.hasValue() && !has(dyn(oldObject).status.flash.failure)
    # Changes that wait for someone else are not halfway through anything, and an edit may be what they wait for.
    - name: not-waiting
      expression: >-
        !dyn(oldObject).?status.?conditions.orValue([]).exists(condition, condition.type == 'Ready' &&
        condition.reason in ['WaitingForMaintenance', 'RebootRequired', 'RestartRequired'])
  variables:
    - name: operation
      expression: >-
        (request.operation == 'DELETE' ? oldObject : object).metadata.?annotations[?'metal.ironcore.dev/operation'].orValue('')
    # The operator writes these itself while it works.
    - name: unguarded
      expression: "['serverMaintenanceRef', 'serverMaintenanceRefs']"
    - name: before
      expression: dyn(oldObject.spec)
    - name: after
      expression: dyn(object.spec)
    - name: refusal
      expression: >-
        request.kind.kind + ' ' + oldObject.metadata.name + (request.kind.kind == 'Server' ? ' is in maintenance' : ' is in progress') +
        ': wait, or annotate it with metal.ironcore.dev/operation='
  validations:
    - expression: >-
        request.operation != 'UPDATE' || variables.operation in ['allow-in-progress-update', 'allow-in-progress-delete'] ||
        variables.before.all(field, field in variables.unguarded || field in variables.after) &&
        variables.after.all(field, field in variables.unguarded ||
        field in variables.before && variables.before[field] == variables.after[field])
      reason: Forbidden
      messageExpression: variables.refusal + 'allow-in-progress-update to change its spec now'
    - expression: request.operation != 'DELETE' || variables.operation == 'allow-in-progress-delete'
      reason: Forbidden
      messageExpression: variables.refusal + 'allow-in-progress-delete to delete it now'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: work-in-progress
spec:
  policyName: work-in-progress
  validationActions: [Deny]
---
# The object that holds a BMC's address also holds what keeps a flash from being interrupted.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: flash-in-progress
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [metal.ironcore.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [bmcs, servers, unmanagedservers]
  validations:
    - expression: >-
        !oldObject.metadata.?annotations[?'metal.ironcore.dev/flashing'].hasValue() ||
        oldObject.metadata.annotations[?'metal.ironcore.dev/operation'].orValue('') == 'allow-in-progress-delete'
      reason: Forbidden
      messageExpression: >-
        request.kind.kind + ' ' + oldObject.metadata.name + ' is being flashed: wait, or annotate it with ' +
        'metal.ironcore.dev/operation=allow-in-progress-delete to delete it now'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: flash-in-progress
spec:
  policyName: flash-in-progress
  validationActions: [Deny]
