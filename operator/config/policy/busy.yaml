# A busy object stays with its instance: the next owner would find the work half done, and the rest out of sight.
# `kubectl metal move --allow-busy` first has that instance drain it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: busy-objects-stay
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [metal.ironcore.dev]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources:
          [bmcs, servers, unmanagedservers, serverclaims, servermaintenances, biossettings, bmcsettings, biosversions, bmcversions]
  matchConditions:
    - name: changes-the-scope
      expression: >-
        object.metadata.?labels[?'metal.ironcore.dev/watch-filter'] != oldObject.metadata.?labels[?'metal.ironcore.dev/watch-filter'] ||
        object.metadata.?annotations[?'metal.ironcore.dev/scope'] != oldObject.metadata.?annotations[?'metal.ironcore.dev/scope']
    - name: not-drained
      expression: >-
        ![oldObject, object].all(version, version.metadata.?annotations[?'metal.ironcore.dev/drain'].orValue('') != '' &&
        version.metadata.annotations[?'metal.ironcore.dev/drain'] == version.metadata.annotations[?'metal.ironcore.dev/drained'])
  variables:
    # dyn, because each kind has only some of the fields below.
    - name: old
      expression: dyn(oldObject)
    - name: state
      expression: variables.old.?status.?state.orValue('')
    # The references count as well as the state, which follows them by a moment.
    - name: occupation
      expression: >-
        variables.old.?status.?phase.orValue('') == 'Bound' ? 'bound to a server' :
        variables.state in ['Maintenance', 'InMaintenance'] ||
        request.kind.kind == 'Server' && has(variables.old.spec.serverMaintenanceRef) ? 'in maintenance' :
        variables.state == 'Reserved' || has(variables.old.spec.serverClaimRef) ? 'reserved' :
        variables.state == 'Discovery' ? 'in discovery' :
        variables.state == 'InProgress' ||
        variables.old.?status.?flash.hasValue() && !has(variables.old.status.flash.failure) ? 'in progress' :
        oldObject.metadata.?annotations[?'metal.ironcore.dev/flashing'].hasValue() ? 'being flashed' : ''
  validations:
    - expression: variables.occupation == ''
      reason: Forbidden
      messageExpression: >-
        request.kind.kind + ' ' + request.name + ' is busy: it is ' + variables.occupation +
        ', so its watch-filter label and scope annotation cannot change until it is idle; use kubectl metal move --allow-busy'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: busy-objects-stay
spec:
  policyName: busy-objects-stay
  validationActions: [Deny]
