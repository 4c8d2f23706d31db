package helmfile

import "github.com/helmvet/helmvet/lint/internal/source/manifest"

// shared are the fields that both helmDefaults and a release have. The last six are those of helmfile 0.x.
const shared = `
  atomic: true, cascade, cleanupOnFail: true, createNamespace: true, deleteTimeout: 0, deleteWait: true,
  devel: true, disableAutoDetectedKubeVersionForDiff: true, disableOpenAPIValidation: true, disableValidation: true,
  enableDNS: true, force: true, forceConflicts: true, helmStuckGrace: 0, historyMax: 0, insecureSkipTLSVerify: true,
  keyring, kubeContext, plainHttp: true, postRenderer, postRendererArgs: [], recreatePods: true, reuseValues: true,
  rollbackOnFailure: true, serverSide, skipDeps: true, skipRefresh: true, skipSchemaValidation: true,
  suppressOutputLineRegex: [], syncReleaseLabels: true, takeOwnership: true, timeout: 0, trackMode, verify: true,
  wait: true, waitForJobs: true, waitRetries: 0, tillerNamespace, tillerless, tls, tlsCACert, tlsCert, tlsKey`

// form is that of a state file up to helmfile 1.7. Any scalar will do for a string.
var form = &manifest.Form{Reader: "helmfile", IsStrict: true, Example: manifest.Example(`{
  releases: [&release {
    name, namespace, chart, chartPath, directory, version, description, labels: {}, inherit, needs: [], hooks: [],
    values: [], valuesTemplate: [], valuesPathPrefix, secrets: [], missingFileHandler, missingFileHandlerConfig,
    set: &set [{name, value, values: [], file}], setString: *set, setTemplate: *set, env: *set,
    installed: true, installedTemplate, condition, conditionTemplate, verifyTemplate, waitTemplate,
    apiVersions: [], kubeVersion, dependencies: [], jsonPatches: [], strategicMergePatches: [], transformers: [],
    adopt, disableValidationOnInstall: true, forceGoGetter, forceNamespace, suppressDiff: true, unitTests,
    kubedogBurst, kubedogQPS, skipKinds, trackFailOnError, trackFailedLogs, trackKinds, trackLogs, trackResources,
    trackTimeout, updateStrategy,` + shared + `}],
  templates: {"*": *release}, defaultInherit, bases: [], helmfiles: [], values: [], hooks: [],
  repositories: [{
    name, url, oci: true, username, password, passCredentials, caFile, certFile, keyFile, keyring, managed, plainHttp,
    registryConfig, skipTLSVerify, verify}],
  environments: {"*": {
    values: [], secrets: [], kubeContext, mergeStrategy, missingFileHandler, missingFileHandlerConfig}},
  helmDefaults: {args: [], diffArgs: [], syncArgs: [], templateArgs: [], skipCRDs: true,` + shared + `},
  apiVersions: [], chart, charts, commonLabels: {}, context, helmBinary, kubeContext, kubeVersion, kustomizeBinary, llm,
  lockFilePath, missingFileHandler, missingFileHandlerConfig, namespace}`)}
