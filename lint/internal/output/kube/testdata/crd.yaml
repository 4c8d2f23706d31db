apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object}
            spec:
              type: object
              required: [mode, every]
              properties:
                mode: {type: string, enum: [Full, Incremental], default: Full}
                every: {type: string, pattern: "^[0-9]+[smh]$"}
                key: {type: string, format: byte}
                note: {type: string, maxLength: 8, nullable: true}
                size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                labels: {type: object, additionalProperties: {type: string}}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                copies:
                  type: object
                  x-kubernetes-validations: [{rule: self.min <= self.max, message: min must not exceed max}]
                  properties:
                    min: {type: integer, minimum: 0, default: 1}
                    max: {type: integer, format: int32, default: 1}
                targets:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, port: {type: integer, maximum: 65535}}
