---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: bmcsecrets.metal.ironcore.dev
spec:
  group: metal.ironcore.dev
  names:
    categories:
    - metal
    kind: BMCSecret
    listKind: BMCSecretList
    plural: bmcsecrets
    shortNames:
    - bmcsec
    singular: bmcsecret
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.metal\.ironcore\.dev/watch-filter
      name: Filter
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: BMCSecret holds the credentials of a BMC under the keys username
          and password.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          data:
            additionalProperties:
              format: byte
              type: string
            description: Data holds values in base64. It wins over stringData.
            type: object
          immutable:
            description: Immutable freezes the values, and itself.
            type: boolean
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          stringData:
            additionalProperties:
              type: string
            description: StringData holds values as text, and stays stored as written.
            type: object
          type:
            description: Type is free for tools to use.
            type: string
        type: object
        x-kubernetes-validations:
        - message: the BMCSecret is immutable
          rule: '!has(oldSelf.immutable) || !oldSelf.immutable || (has(self.immutable)
            ? has(oldSelf.immutable) && self.immutable == oldSelf.immutable : !has(oldSelf.immutable))
            && (has(self.data) ? has(oldSelf.data) && self.data == oldSelf.data :
            !has(oldSelf.data)) && (has(self.stringData) ? has(oldSelf.stringData)
            && self.stringData == oldSelf.stringData : !has(oldSelf.stringData))'
    served: true
    storage: true
    subresources:
      status: {}
