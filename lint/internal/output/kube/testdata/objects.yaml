# Valid objects, which the tests change in one place at a time.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app.kubernetes.io/name: web}
  annotations: {example.com/note: a}
  finalizers: [example.com/keep]
spec:
  replicas: 1
  minReadySeconds: 5
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {a: b}}
    spec:
      serviceAccountName: web
      dnsPolicy: ClusterFirst
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 192.0.2.2, hostnames: [db]}]
      imagePullSecrets: [{name: pull}]
      nodeSelector: {pool: a}
      tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [b]}]}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}}
      securityContext: {fsGroup: 1, sysctls: [{name: net.core.somaxconn, value: "1"}], seccompProfile: {type: RuntimeDefault}}
      volumes:
        - {name: secret, secret: {secretName: s, defaultMode: 256, items: [{key: k, path: p}]}}
        - {name: host, hostPath: {path: /a, type: Directory}}
        - {name: token, projected: {sources: [{serviceAccountToken: {path: t, expirationSeconds: 600}}]}}
      containers:
        - name: web
          image: web:1
          imagePullPolicy: Always
          args: [x]
          env:
            - {name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}
            - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: C, value: c}
          envFrom: [{configMapRef: {name: c}}]
          ports: [{name: http, containerPort: 80}, {containerPort: 80, protocol: UDP}, {containerPort: 81}]
          resources: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 500m}}
          readinessProbe: {httpGet: {port: http, path: /, httpHeaders: [{name: A, value: b}]}, periodSeconds: 1}
          lifecycle: {preStop: {exec: {command: [x]}}}
          securityContext: {privileged: true, runAsUser: 1, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: secret, mountPath: /s, subPath: p}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      volumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
      containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /d}, {name: scratch, mountPath: /s}]}]
  volumeClaimTemplates:
    - metadata: {name: data, labels: {a: b}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {hostNetwork: true, containers: [{name: a, image: "a:1", ports: [{containerPort: 80}]}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata: {labels: {a: b}}
    spec: {backoffLimit: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec: {completions: 1, ttlSecondsAfterFinished: 1, template: {spec: {restartPolicy: OnFailure, containers: [{name: a, image: "a:1"}]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: test}
spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}], initContainers: [{name: b, image: "b:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  selector: {app: web}
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  loadBalancerSourceRanges: [10.0.0.0/8]
  externalIPs: [192.0.2.3]
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4, IPv6]
  ports: [{name: http, port: 80, targetPort: http}, {name: dns, port: 53, protocol: TCP, appProtocol: dns}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: db}, ports: [{port: 80}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: eA==}, stringData: {tls.key: x}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, immutable: true, data: {a.yaml: b}, binaryData: {c: eA==}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, secrets: [{name: s}], imagePullSecrets: [{name: pull}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: team}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: data}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Retain, nfs: {server: nfs, path: /a}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {pods: "1"}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: limits}, spec: {limits: [{type: Container, max: {cpu: 2}, default: {cpu: 1}}]}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: outside}, subsets: [{addresses: [{ip: 192.0.2.4}], ports: [{port: 80}]}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside}
addressType: IPv4
endpoints: [{addresses: [192.0.2.4]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  tls: [{hosts: [a.example.com], secretName: tls}]
  rules: [{host: a.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: example.com/nginx}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress]
  ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 80, protocol: TCP}]}]
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 2
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
  behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: web}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "web:view"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web, namespace: default}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/disk
reclaimPolicy: Delete
volumeBindingMode: Immediate
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {fsGroupPolicy: File, volumeLifecycleModes: [Persistent]}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1, preemptionPolicy: Never}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {leaseDurationSeconds: 1}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: web}
webhooks:
  - name: web.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig: {service: {name: web, namespace: default, path: /a, port: 443}}
    rules: [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [b]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: web}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [b]}]}
  validations: [{expression: object.spec.replicas < 5}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: web, namespace: default}}
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly, labels: {a: b}}
spec:
  mode: Full
  every: 12h
  copies: {min: 1, max: 2}
  size: 1Gi
  key: eA==
  tags: [a]
  labels: {example.com/a.b: c}
  targets: [{name: a, port: 80}, {name: b}]
  extra: {anything: [1]}
  note: a
