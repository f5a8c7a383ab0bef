/** What a plan's commands and safety judgements are worked out from. */
export const PLAN_VARIABLES = `
  ansible_host ansible_ssh_host ansible_connection ip access_ip ip6 access_ip6 ipv4_stack
  kube_version kube_override_hostname cloud_provider container_manager ignore_assert_errors
  bin_dir kube_config_dir kube_manifest_dir kube_cert_dir nginx_config_dir haproxy_config_dir
  etcd_config_dir etcd_cert_dir etcd_data_dir etcd_deployment_type etcd_kubeadm_enabled etcd_version
  etcd_events_cluster_enabled etcd_member_name etcd_address etcd_access_address etcd_peer_url
  kube_network_plugin calico_datastore cilium_identity_allocation_mode cilium_deploy_additionally
  kube_pods_subnet kube_network_node_prefix kube_external_ca_mode download_run_once download_localhost
  loadbalancer_apiserver loadbalancer_apiserver_localhost loadbalancer_apiserver_type
  apiserver_loadbalancer_domain_name kube_apiserver_port kube_apiserver_bind_address
  kube_vip_enabled kube_vip_controlplane_enabled kube_vip_address`
  .trim()
  .split(/\s+/);
