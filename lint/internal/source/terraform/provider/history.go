package provider

// A trait is something that some versions of a provider do.
type trait uint32

const (
	// tiller is Helm 2, and the arguments that go with it.
	tiller trait = 1 << iota
	chartResource
	repositoryResource
	setString
	setType
	setList
	// dropsEmptyItems leaves "" out of a set_list.
	dropsEmptyItems
	templateDataSource
	upgradeInstall
	takeOwnership
	// attributes is the rewrite in 3.0.0: attributes in place of blocks, set
	// entries in the order written, set_wo, and the type "literal".
	attributes
	// helm2Parser parses entries with Helm 2's parser, though Helm 3 deploys them.
	helm2Parser
	// exactChartVersion fails a plan unless `version` is the chart's own.
	exactChartVersion
	// deploysMask sends the mask of a nested set_sensitive value to the cluster.
	deploysMask
	// manifestFault stops the manifest experiment on a kind that is defined twice.
	manifestFault

	// defaultKubeconfig reads a kubeconfig unless load_config_file is false,
	// which only versions with canSkipKubeconfig obey.
	defaultKubeconfig
	canSkipKubeconfig
	// passwordConflicts counts a password without a username as basic authentication.
	passwordConflicts
	readsBearerToken
	readsProxyURL
	readsProxy
	// pathsOverrule lets KUBE_CONFIG_PATHS beat config_path.
	pathsOverrule
)

// An era lasts from one version of a provider to the next row of its history.
type era struct {
	from string
	// helm is the version of Helm that is built in.
	helm         string
	gains, loses trait
}

// helmHistory holds all that helmvet knows about versions of hashicorp/helm.
// The last row stands for those not yet examined, which get the benefit of
// the doubt. A new release is a new row above it.
var helmHistory = []era{
	{
		from: "0.0.0", helm: "2.11.0",
		gains: tiller | chartResource | repositoryResource | setString | defaultKubeconfig | readsBearerToken,
	},
	{from: "0.4.0", helm: "2.11.0", loses: chartResource},
	{from: "0.10.3", helm: "2.16.8", gains: canSkipKubeconfig},
	{from: "1.0.0", helm: "3.0.3", gains: passwordConflicts, loses: tiller | readsBearerToken},
	{from: "1.1.0", helm: "3.1.2"},
	{from: "1.2.0", helm: "3.2.0", gains: setType},
	{from: "1.3.1", helm: "3.3.4"},
	{from: "2.0.0", helm: "3.3.4", loses: repositoryResource | setString | defaultKubeconfig},
	{from: "2.1.0", helm: "3.5.3"},
	{from: "2.2.0", helm: "3.5.3", gains: templateDataSource},
	{from: "2.3.0", helm: "3.6.2"},
	{from: "2.4.0", helm: "3.7.1"},
	{from: "2.5.0", helm: "3.8.1"},
	{from: "2.6.0", helm: "3.9.0", gains: readsProxyURL},
	{from: "2.7.0", helm: "3.9.4"},
	{from: "2.9.0", helm: "3.11.1"},
	{from: "2.10.0", helm: "3.12.0", gains: setList},
	{from: "2.11.0", helm: "3.12.0", gains: dropsEmptyItems},
	{from: "2.12.0", helm: "3.13.1"},
	{from: "2.12.1", helm: "3.13.2"},
	{from: "2.14.1", helm: "3.15.3"},
	{from: "2.15.0", helm: "3.15.3", gains: upgradeInstall},
	{
		from: "3.0.0", helm: "3.17.2",
		gains: attributes | helm2Parser | exactChartVersion | pathsOverrule | deploysMask | readsProxy,
		loses: dropsEmptyItems | upgradeInstall | readsProxyURL,
	},
	{from: "3.0.2", helm: "3.17.2", gains: readsProxyURL, loses: deploysMask | readsProxy},
	{from: "3.1.0", helm: "3.18.4", gains: upgradeInstall | takeOwnership | manifestFault},
	{from: "3.1.2", helm: "3.18.5"},
	{from: "3.1.3", helm: "3.18.5", loses: manifestFault | exactChartVersion},
}

// kubernetesHistory is the same for hashicorp/kubernetes, of which only the
// credentials are checked.
var kubernetesHistory = []era{
	{from: "0.0.0", gains: defaultKubeconfig | canSkipKubeconfig},
	{from: "1.11.0", gains: passwordConflicts},
	{from: "2.0.0", loses: defaultKubeconfig},
	{from: "3.0.2"},
}
