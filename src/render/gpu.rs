//! The graphics device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::Pod;
use wgpu::util::DeviceExt;

/// What to do when there is no graphics adapter.
pub(crate) const ADAPTER_ADVICE: &str = if cfg!(windows) {
    "Install the newest driver from your graphics card's maker. The commands convert, check and build need no graphics."
} else if cfg!(target_os = "macos") {
    "Update macOS: Matcen draws with Metal. The commands convert, check and build need no graphics."
} else {
    "Install or update your graphics driver. Without a graphics card, Mesa draws in software: on Debian or Ubuntu, run \
     `sudo apt install mesa-vulkan-drivers libvulkan1`. The commands convert, check and build need no graphics."
};

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// The system offers no graphics adapter.
    #[error("no graphics adapter was found. {ADAPTER_ADVICE}")]
    NoAdapter,
    /// The adapter failed.
    #[error("the graphics adapter failed: {0}. {ADAPTER_ADVICE}")]
    Failed(String),
}

impl GpuError {
    pub(super) fn failed(cause: impl ToString) -> Self {
        Self::Failed(Vec::from_iter(cause.to_string().split_whitespace()).join(" "))
    }
}

/// Adapters in the order in which they are tried: real cards before software, and OpenGL last among equals.
pub(crate) fn best_first(adapters: &[wgpu::Adapter]) -> Vec<wgpu::Adapter> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
    let mut adapters = adapters.to_vec();
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let kinds = [DiscreteGpu, IntegratedGpu, Other, VirtualGpu, Cpu];
        (kinds.iter().position(|kind| *kind == info.device_type), info.backend == wgpu::Backend::Gl)
    });
    adapters
}

/// The checks that wgpu is to make. Indirect calls are not checked: Matcen makes none, and the shader that would check
/// them does not compile on every driver. NVIDIA's OpenGL then reports the device as lost.
pub(crate) fn instance_flags() -> wgpu::InstanceFlags {
    (wgpu::InstanceFlags::from_build_config() - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL).with_env()
}

/// A graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The wgpu device.
    pub device: wgpu::Device,
    /// The device's command queue.
    pub queue: wgpu::Queue,
}

/// Tells whether a device has been lost. Nothing can be drawn with it after that.
#[derive(Debug)]
pub struct LossWatch {
    device: wgpu::Device,
    is_lost: Arc<AtomicBool>,
}

impl LossWatch {
    /// Watches `device`, and calls `lost` from any thread when it is lost.
    pub fn new(device: &wgpu::Device, lost: impl Fn() + Send + 'static) -> Self {
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| {
            flag.store(true, Ordering::Relaxed);
            lost();
        });
        Self { device: device.clone(), is_lost }
    }

    /// Whether it has been lost.
    pub(crate) fn is_lost(&self) -> bool {
        // Some losses are reported only when the device is polled.
        _ = self.device.poll(wgpu::PollType::Poll);
        self.is_lost.load(Ordering::Relaxed)
    }
}

/// A buffer with the number of items in it.
#[derive(Debug)]
pub(super) struct Items {
    pub buffer: wgpu::Buffer,
    pub count: u32,
}

impl Gpu {
    /// Runs `prepare` on a device that needs no window, on one adapter after another until it causes no error.
    pub(super) fn first_working<T>(prepare: impl Fn(Self) -> T) -> Result<T, GpuError> {
        let usual = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags: instance_flags(), ..usual });
        let mut failure = GpuError::NoAdapter;
        for adapter in best_first(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))) {
            match Self::try_adapter(&adapter, &prepare) {
                Ok(prepared) => return Ok(prepared),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    /// Prepares one adapter. Errors are caught throughout, because a driver may give a device and then fail to compile
    /// the shaders.
    fn try_adapter<T>(adapter: &wgpu::Adapter, prepare: impl Fn(Self) -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(GpuError::failed)?;
        let mut scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
        let prepared = prepare(Self { device, queue });
        // Every error scope must be closed, in the reverse of the order that they were opened in.
        scopes.reverse();
        let errors = scopes.map(|scope| pollster::block_on(scope.pop()));
        errors.into_iter().flatten().next().map_or(Ok(prepared), |error| Err(GpuError::failed(error)))
    }

    /// Uploads as many of `items` as one buffer holds. None if there are none.
    pub(super) fn upload<T: Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> Option<Items> {
        let count = items.len().min((self.device.limits().max_buffer_size / size_of::<T>() as u64) as usize);
        let contents = bytemuck::cast_slice(&items[..count]);
        let described = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        (count > 0).then(|| Items { buffer: self.device.create_buffer_init(&described), count: count as u32 })
    }
}
